package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.PodFiles;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Volume;
import java.util.function.Consumer;

/** A mode outside 0 to 0777, which the API server rejects. */
public final class ModeInvalid implements Rule {
    public static final FindingType TYPE =
            FindingType.of("mode-invalid", Severity.ERROR, "the API server rejects a mode");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (Volume volume : pod.workload().volumes()) {
            for (Field<Long> mode : DeclaredMode.allOf(volume, pod.version())) {
                if (!DeclaredMode.valid(mode, volume)) {
                    report.accept(
                            Finding.of(
                                            TYPE,
                                            "the API server will reject " + mode.quote()
                                                    + ": a mode must be between 0 and 0"
                                                    + Integer.toOctalString(DeclaredMode.highest(volume)))
                                    .onVolume(volume.name())
                                    .at(mode.at())
                                    .because(Cause.written(why(mode), mode))
                                    .cure(
                                            DeclaredMode.takenBy(volume)
                                                    ? help()
                                                    : "write the emptyDir's mode in octal with a leading 0, such as 01777, or in decimal, such as 1023."));
                }
            }
        }
    }

    private static boolean decimalDigitsAreAMode(Field<Long> mode) {
        return mode.spelling().matches("[1-7][0-7]{2,3}");
    }

    private static String why(Field<Long> mode) {
        if (mode.value() < 0) {
            return "the mode is negative";
        }
        return decimalDigitsAreAMode(mode)
                ? mode.value() + " has no leading 0, so it is decimal and means 0" + Long.toOctalString(mode.value())
                : "you asked for 0" + Long.toOctalString(mode.value());
    }

    private static String help() {
        return "write a mode of three octal digits after a 0, such as 0440, or 0555 for scripts. Setuid, setgid and sticky bits cannot be set.";
    }
}
