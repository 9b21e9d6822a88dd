package dev.secperm.finding.rules;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.FileHelp;
import dev.secperm.finding.help.Requirement;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** A command, probe or hook runs a mounted file that the process may not execute. */
public final class NotExecutable implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "not-executable",
                    Severity.ERROR,
                    "a command, probe or hook runs a mounted file that it may not execute")
            .with(FindingType.Trait.ACCESS, FindingType.Trait.READ_DENIAL);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            // Scripts of one volume share their mode, and with it the mistake.
            Set<Inode> reported = new HashSet<>();
            for (FileUse use : container.uses()) {
                if (use.need() != FileUse.Need.EXECUTE) {
                    continue;
                }
                FileEntry file = container.fileOf(use);
                Judgement judgement = container.mounts().judge(use.by(), Access.EXECUTE, file);
                if (judgement.denied() && file.stat().type() == Stat.Type.FILE && reported.add(file.inode())) {
                    report.accept(Finding.of(
                                    TYPE,
                                    use.cause().text() + ", which " + use.by().display() + " may not execute")
                            .about(container, file)
                            .provided(use.doubts())
                            .provided(judgement.conditions())
                            .because(use.cause())
                            .because(Denial.chain(container, use.by(), Access.EXECUTE, file))
                            .cure(new FileHelp(pod, container, file, Requirement.of(Access.EXECUTE, null))
                                    .cure(use.by())));
                }
            }
        }
    }
}
