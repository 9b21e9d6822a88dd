package dev.secperm.fix.proof;

import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.rules.FailedChanges;
import dev.secperm.knowledge.FileRule;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether a changed pod really works. A finding also vanishes when its file becomes unknown, and that is no cure. */
final class AccessProof {

    private AccessProof() {}

    /** Whether the process can use the finding's file, and its program takes it. */
    static Judgement accepted(Finding target, WorkloadReport before, WorkloadReport after) {
        ContainerFiles was = before.container(target.place().container());
        ContainerFiles now = after.container(target.place().container());
        if (target.detail() == FailedChanges.By.COMMAND) {
            return writableByAll(target.place().volume(), after);
        }
        if (was == null || now == null || !target.type().is(FindingType.Trait.ACCESS)) {
            return Judgement.ALLOWED;
        }
        String path = String.valueOf(target.place().path());
        List<FileUse> earlier = Lists.filter(was.uses(), use -> use.path().equals(path));
        boolean onlyAltered = !earlier.isEmpty() && !Lists.any(earlier, use -> use.need() != FileUse.Need.ALTER);
        if (now.image().wasRead()
                && (target.place().volume() == null || onlyAltered || target.detail() == FailedChanges.By.ENTRYPOINT)) {
            return now.uses().stream()
                    .filter(use -> UnixPaths.within(path, use.path())
                            && use.need() != FileUse.Need.ALTER
                            && (use.access() == Access.WRITE || now.fileOf(use).present()))
                    .map(use -> accepted(use, now))
                    .reduce(Judgement.ALLOWED, Judgement::and);
        }
        return inVolume(target, path, was, now);
    }

    private static Judgement inVolume(Finding target, String path, ContainerFiles was, ContainerFiles now) {
        Set<FileRule> rules = was.uses().stream()
                .filter(use -> use.path().equals(path))
                .map(FileUse::check)
                .filter(Objects::nonNull)
                .map(FileUse.Check::rule)
                .collect(Collectors.toSet());
        List<FileUse> uses = now.uses().stream()
                .filter(use -> use.path().equals(path)
                        || (use.check() != null
                                && rules.contains(use.check().rule())
                                && UnixPaths.within(path, use.path())))
                .toList();
        FileEntry file = now.mounts().resolve(path);
        if (file == null
                || (uses.isEmpty()
                        && rules.stream().anyMatch(rule -> rule.waiver().isEmpty()))) {
            return Judgement.DENIED;
        } else if (uses.isEmpty()) {
            return now.can(target.type().is(FindingType.Trait.WRITE_DENIAL) ? Access.WRITE : Access.READ, file);
        }
        return uses.stream().map(use -> accepted(use, now)).reduce(Judgement.ALLOWED, Judgement::and);
    }

    private static Judgement accepted(FileUse use, ContainerFiles container) {
        FileEntry file = container.fileOf(use);
        FileUse.Check check = use.check();
        // A file that the program creates gets the mode that it wants, so only the right to create it is checked.
        if (use.target() != null || (use.access() == Access.WRITE && !file.present())) {
            return container.mounts().judge(use.by(), Access.WRITE, container.targetOf(use));
        }
        boolean exempt = check != null && (check.chowned() || check.rule().is(FileRule.Trait.READS_AS_ROOT));
        Judgement kernel = exempt ? Judgement.ALLOWED : container.mounts().judge(use.by(), use.access(), file);
        Judgement readable = use.need() == FileUse.Need.EXECUTE
                ? container.mounts().judge(use.by(), Access.READ, file)
                : Judgement.ALLOWED;
        return kernel.and(readable)
                .and(
                        check == null
                                ? Judgement.ALLOWED
                                : Judgement.of(
                                        use.by().readings(),
                                        file.inode().readings(),
                                        (process, stat) -> check.accepts(process, stat)));
    }

    /** Whatever a container could read, write or run, it still can. */
    static Judgement unharmed(List<FileChange> changes) {
        return changes.stream().map(AccessProof::unharmed).reduce(Judgement.ALLOWED, Judgement::and);
    }

    private static Judgement unharmed(FileChange change) {
        ContainerFiles was = change.was();
        ContainerFiles now = change.now();
        FileEntry file = change.before();
        FileEntry same = change.after();
        if (same == null
                && file.mountPoint()
                && !Lists.any(now.mounts().mounts(), mount -> UnixPaths.within(file.path(), mount.path()))) {
            return Judgement.DENIED;
        } else if (change.moved() && (file.stat().directory() || file.path().endsWith("/*"))) {
            return Judgement.ALLOWED;
        }
        Judgement all = Judgement.ALLOWED;
        for (Access access : worthKeeping(was, file)) {
            all = all.and(kept(was.can(access, file), same == null ? Judgement.DENIED : now.can(access, same)));
        }
        // The user that an entrypoint switches to must still read what root could.
        Identity user = was.dropped();
        return user == null || same == null
                ? all
                : all.and(kept(
                        was.mounts().judge(user, Access.READ, file),
                        now.mounts()
                                .judge(Objects.requireNonNullElse(now.dropped(), now.identity()), Access.READ, same)));
    }

    /**
     * The kinds of access that an edit must not take away. Nobody executes a key or a configuration file, whatever its
     * mode. An x bit that nobody meant counts only where the file is seen to run. An init container no longer needs to
     * write a file that it has left in a scratch volume.
     */
    private static List<Access> worthKeeping(ContainerFiles container, FileEntry file) {
        if (container.container().role() == Container.Role.INIT
                && file.mount().backing().nature() == Backing.Nature.SCRATCH
                && file.stat().type() == Stat.Type.FILE) {
            return List.of(Access.READ);
        }
        List<FileUse> uses = Lists.filter(container.uses(), use -> use.path().equals(file.path()));
        boolean data = !file.stat().directory()
                && (Lists.any(uses, use -> use.check() != null)
                        || (file.executableByMistake() && !Lists.any(uses, use -> use.need() == FileUse.Need.EXECUTE)));
        return data ? List.of(Access.READ, Access.WRITE) : List.of(Access.values());
    }

    private static Judgement kept(Judgement before, Judgement after) {
        return !before.allowed() || (after.allowed() && before.conditions().containsAll(after.conditions()))
                ? Judgement.ALLOWED
                : after;
    }

    /** Whether every container that mounts the volume for writing can write it. If so, a chown of it was needless. */
    private static Judgement writableByAll(@Nullable String volume, WorkloadReport after) {
        return after.files().containers().stream()
                .flatMap(container -> container.mounts().mounts().stream()
                        .filter(mount -> mount.volume().name().equals(volume) && !mount.readOnly())
                        .map(mount ->
                                container.can(Access.WRITE, container.mounts().top(mount))))
                .reduce(Judgement.ALLOWED, Judgement::and);
    }
}
