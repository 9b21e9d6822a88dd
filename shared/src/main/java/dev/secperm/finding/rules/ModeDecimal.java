package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Mode;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Volume;
import java.util.function.Consumer;

/** A valid mode that was written without its leading zero, and so means something else. */
final class ModeDecimal implements Rule {
    @Override
    public FindingType type() {
        return FindingType.MODE_DECIMAL;
    }

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (Volume volume : pod.workload().volumes()) {
            for (Field<Long> mode : DeclaredMode.allOf(volume)) {
                Integer meant = DeclaredMode.valid(mode) ? DeclaredMode.meantAsOctal(mode) : null;
                if (meant != null) {
                    String actual = Mode.octal(mode.value());
                    report.accept(Finding.of(
                                    type(),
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
}
