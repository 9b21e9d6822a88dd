package dev.secperm.finding.rules;

import dev.secperm.evidence.Lists;
import dev.secperm.files.PodFiles;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Runs every rule, and sees to it that one mistake gives one finding. */
public final class Rules {
    public static final List<Rule> ALL = List.of(
            new FieldMisplaced(),
            new ModeInvalid(),
            new SourceMissing(),
            new RootConflict(),
            new MountConflict(),
            new SubPathMissing(),
            new NotExecutable(),
            new ProgramRefuses(),
            new FileUnreadable(),
            new DirectoryUnwritable(),
            new FsGroupIgnored(),
            new RemountWidens(),
            new GroupWithoutUser(),
            new ModeDecimal(),
            new ModeWidened(),
            new ChangePolicyIgnored());

    private Rules() {}

    /** The findings, the most severe first. */
    public static List<Finding> check(PodFiles pod) {
        if (pod.workload().windows()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        ALL.forEach(rule -> rule.check(pod, findings::add));
        if (findings.size() < 2) {
            return List.copyOf(findings);
        }
        return findings.stream()
                .filter(finding -> !Lists.any(findings, other -> explains(other, finding)))
                .distinct()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    private static boolean explains(Finding other, Finding finding) {
        Finding.Place here = finding.place();
        Finding.Place there = other.place();
        boolean sameVolume = here.volume() != null && here.volume().equals(there.volume());
        boolean sameFile = sameVolume
                && Objects.equals(here.container(), there.container())
                && Objects.equals(here.path(), there.path());
        boolean fsGroupMisplaced =
                other.type() == FindingType.FIELD_MISPLACED && other.cure().change() == Advice.Change.SET_FS_GROUP;
        if (fsGroupMisplaced
                && finding.type() != FindingType.FIELD_MISPLACED
                && finding.cure().change() == Advice.Change.SET_FS_GROUP) {
            return true;
        }
        return switch (finding.type()) {
            case MODE_DECIMAL ->
                sameVolume
                        && other.type() != FindingType.MODE_DECIMAL
                        && other.cure().change() == Advice.Change.WRITE_OCTAL
                        && other.severity() != Severity.INFO
                        && Objects.equals(here.source(), there.source());
            case MODE_WIDENED ->
                sameVolume && (other.type() == FindingType.PROGRAM_REFUSES || other.type() == FindingType.MODE_DECIMAL);
            case FILE_UNREADABLE, DIRECTORY_UNWRITABLE ->
                sameFile
                        && (other.type() == FindingType.PROGRAM_REFUSES
                                || other.type() == FindingType.NOT_EXECUTABLE
                                || other.type() == FindingType.SUBPATH_MISSING);
            case PROGRAM_REFUSES ->
                sameFile
                        && (other.type() == FindingType.SUBPATH_MISSING
                                || (other.type() == FindingType.PROGRAM_REFUSES
                                        && other.severity().compareTo(finding.severity()) > 0));
            default -> false;
        };
    }
}
