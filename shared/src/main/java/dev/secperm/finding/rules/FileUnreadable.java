package dev.secperm.finding.rules;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.FileGroup;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.FileHelp;
import dev.secperm.finding.help.Requirement;
import dev.secperm.knowledge.FileRule;
import dev.secperm.workload.UnixPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The process cannot read a file that it is known to read, a whole mount, or some of a mount's files. */
public final class FileUnreadable implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "file-unreadable", Severity.ERROR, "the process cannot read a file that is mounted for it")
            .with(FindingType.Trait.ACCESS, FindingType.Trait.READ_DENIAL, FindingType.Trait.PER_MOUNT)
            .explainedBy(Denial::explained);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            // All files of a mount suffer from the same cause, so each mount gets one finding.
            Set<String> reported = new HashSet<>();
            for (FileUse use : container.uses()) {
                Finding finding = use.need() == FileUse.Need.READ ? ofUse(pod, container, use) : null;
                if (finding != null
                        && reported.add(container.fileOf(use).mount().path())) {
                    report.accept(finding);
                }
            }
            for (Mount mount : container.mounts().byPath()) {
                Finding finding =
                        reported.contains(mount.path()) ? null : ofMount(pod, container, container.groups(mount));
                if (finding != null) {
                    report.accept(finding);
                }
            }
        }
    }

    private @Nullable Finding ofUse(PodFiles pod, ContainerFiles container, FileUse use) {
        FileEntry file = container.fileOf(use);
        FileUse.Check check = use.check();
        Judgement judgement = container.mounts().judge(use.by(), Access.READ, file);
        boolean exempt = check != null && (check.chowned() || check.rule().is(FileRule.Trait.READS_AS_ROOT));
        if (!judgement.denied() || exempt || !use.certain()) {
            return null;
        }
        String headline = check == null
                ? use.by().display() + " cannot read " + file.path()
                : check.program().name() + " cannot read " + check.role();
        return draft(container, use.by(), file, headline, judgement)
                .because(use.cause())
                .cure(new FileHelp(pod, container, file, Requirement.of(Access.READ, check)).cure(use.by()));
    }

    private @Nullable Finding ofMount(PodFiles pod, ContainerFiles container, List<FileGroup> entries) {
        FileEntry top = entries.get(0).first();
        List<FileGroup> files =
                entries.size() == 1 || container.can(Access.READ, top).denied()
                        ? entries.subList(0, 1)
                        : entries.subList(1, entries.size());
        List<FileGroup> denied = Lists.filter(
                files, group -> container.can(Access.READ, group.first()).denied());
        if (denied.isEmpty()
                || readByRoot(container, denied.get(0).first())
                || handsOver(container, denied.get(0).first())) {
            return null;
        }
        FileEntry first = denied.get(0).first();
        int count = denied.stream().mapToInt(FileGroup::count).sum();
        Judgement judgement = container.can(Access.READ, first);
        boolean whole = denied.size() == files.size();
        if (!whole && judgement.evidence() == Evidence.SUSPECTED) {
            return null;
        }
        String what = first.path();
        if (count > 1 || first.presence() != FileEntry.Presence.PRESENT) {
            what = (whole ? "any file" : count + " of the files") + " in " + top.path();
        }
        FileUse.Check check = container.uses().stream()
                .filter(use -> use.path().equals(first.path()) && use.check() != null)
                .map(FileUse::check)
                .findFirst()
                .orElse(null);
        Advice cure =
                new FileHelp(pod, container, first, Requirement.of(Access.READ, check)).cure(container.identity());
        return draft(
                        container,
                        container.identity(),
                        first,
                        container.identity().display() + " cannot read " + what,
                        judgement)
                .severity(whole ? Severity.ERROR : Severity.INFO)
                .cure(
                        whole || !cure.help().isEmpty()
                                ? cure
                                : new Advice(
                                        cure.change(),
                                        "nothing, unless the container needs that file. If it does, an fsGroup or another mode lets it read."));
    }

    /** An init container that chowns a file for another container need not be able to read it afterwards. */
    private static boolean handsOver(ContainerFiles container, FileEntry file) {
        return !file.mount().readOnly()
                && Lists.any(
                        container.uses(),
                        use -> use.need() == FileUse.Need.ALTER && UnixPaths.within(use.path(), file.path()));
    }

    private static boolean readByRoot(ContainerFiles container, FileEntry file) {
        return container.uses().stream()
                .anyMatch(use -> use.path().equals(file.path())
                        && use.check() != null
                        && use.check().rule().is(FileRule.Trait.READS_AS_ROOT));
    }

    private Finding.Draft draft(
            ContainerFiles container, Identity by, FileEntry file, String headline, Judgement judgement) {
        return Finding.of(TYPE, headline)
                .about(container, file)
                .provided(judgement.conditions())
                .because(Denial.chain(container, by, Access.READ, file));
    }
}
