package dev.secperm.finding.rules;

import dev.secperm.files.PodFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Neighbours;
import dev.secperm.finding.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Runs every rule, and sees to it that one mistake gives one finding. */
public final class Rules {
    private static final List<Rule> ALL = List.of(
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
            new ImageUnwritable(),
            new UserUnlisted(),
            new DataNotPersisted(),
            new DirectoryNotEmpty(),
            new FeatureUnavailable(),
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
        return Neighbours.unexplained(FieldMisplaced.withoutItsEffects(findings)).stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }
}
