package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Mode;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Neighbours;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Volume;
import java.util.Objects;
import java.util.function.Consumer;

/** A valid mode that was written without its leading zero, and so means something else. */
public final class ModeDecimal implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "mode-decimal", Severity.WARNING, "a decimal mode was meant as octal")
            .explainedBy(ModeDecimal::explained);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (Volume volume : pod.workload().volumes()) {
            for (Field<Long> mode : DeclaredMode.allOf(volume, pod.version())) {
                Integer meant = DeclaredMode.valid(mode, volume) ? DeclaredMode.meantAsOctal(mode) : null;
                if (meant != null) {
                    String actual = Mode.octal(mode.value());
                    report.accept(Finding.of(
                                    TYPE,
                                    mode.quote() + " is decimal, so it means " + actual + ", not " + Mode.octal(meant))
                            .onVolume(volume.name())
                            .at(mode.at())
                            .because(Cause.written("a number without a leading 0 is decimal", mode))
                            .because(Cause.derived(mode.value() + " is " + actual + " in octal: "
                                    + Mode.of(mode.value().intValue()).symbolic()))
                            .cure(new Advice(Advice.Change.WRITE_OCTAL, "")));
                }
            }
        }
    }

    /** Where the mode does harm, the finding about that harm tells of the missing zero. */
    private static boolean explained(Finding finding, Neighbours others) {
        return others.onSameVolume(
                finding,
                other -> other.type() != TYPE
                        && other.advice().change() == Advice.Change.WRITE_OCTAL
                        && other.serious()
                        && Objects.equals(
                                finding.place().source(), other.place().source()));
    }
}
