package dev.secperm.files.uses;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.commands.Environment;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.commands.ServerRights;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.volumes.Backing;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one container that tells what its programs will open.
 *
 * @param atStart the mounts before its own commands have changed them
 * @param suggestive the files whose names some program looks for wherever they lie
 */
public record ContainerContext(
        Container container,
        ImageName image,
        @Nullable KnownImage known,
        Identity identity,
        Environment environment,
        List<Invocation> commands,
        MountTable atStart,
        MountTable mounts,
        List<FileEntry> suggestive) {

    /** Whether the image's own entrypoint starts the image's program. */
    boolean entrypointRuns() {
        return Lists.any(
                commands,
                command -> command.callsEntrypoint(mounts)
                        ? !Invocation.namesProgram(command.arguments())
                        : command.origin().viaEntrypoint() && !passesOn(command));
    }

    boolean passesOn(Invocation command) {
        return known != null && known.entrypoint().passesOn(command.executable());
    }

    /** The user that a well-known entrypoint switches to; null if it does not. */
    public @Nullable Identity dropped() {
        Long uid = known == null ? null : known.entrypoint().dropsTo();
        return known == null || uid == null || !dropsRoot() ? null : serviceUser();
    }

    /** The user that the image's program becomes when it starts as root; null if that is not known. */
    @Nullable
    Identity serviceUser() {
        Long uid = known == null ? null : known.serviceUid();
        return known == null || uid == null || identity.credentials().isRoot() != Truth.YES
                ? null
                : identity.droppedTo(uid, known.gidOfUid().getOrDefault(uid, uid));
    }

    /** Whether anything is known that could keep the process from writing in its image. */
    boolean judgesImage() {
        return container.readOnlyRootFilesystem()
                || (known != null && !known.directories().isEmpty());
    }

    /** The mounted directories that the entrypoint must give to its user, and cannot. */
    public List<FailedCommand> failedHandOvers() {
        Identity user = dropped();
        Long uid = user == null ? null : user.uid();
        if (known == null
                || uid == null
                || known.entrypoint().chownMayFail()
                || Capabilities.maySwitchUser(container.securityContext()) == Truth.NO) {
            return List.of();
        }
        List<FailedCommand> failed = new ArrayList<>();
        for (String path : known.entrypoint().chowns().stream()
                .map(this::expand)
                .filter(Objects::nonNull)
                .toList()) {
            FileEntry file = mounts.resolve(path);
            if (file == null
                    || file.mount().readOnly()
                    || file.mount().backing().nature() == Backing.Nature.FIXED
                    || uid.equals(file.stat().uid())) {
                continue;
            }
            boolean capable = identity.credentials().capabilities().chown() != Truth.NO;
            Judgement answer = capable
                    ? ServerRights.allows(
                            file.mount().backing(), identity, file.inode(), false, stat -> stat.withUid(uid))
                    : Judgement.DENIED;
            List<Condition> conditions = Lists.join(
                    Lists.join(
                            Reading.reported(Objects.requireNonNull(user).readings())
                                    .conditions(),
                            answer.conditions()),
                    Premise.NOT_OWNED_YET.unless(
                            file.stat().uid() != null || file.mount().backing().nature() == Backing.Nature.SCRATCH,
                            uid));
            if (answer.denied()) {
                failed.add(new FailedCommand.FailedHandOver(
                        uid, file, new Judgement(Truth.NO, Evidence.ASSUMED, conditions), capable));
            }
        }
        return failed;
    }

    /** Where a well-known image keeps its data. If a flag moves that, the programs table follows it. */
    public List<String> dataDirectories() {
        if (known == null) {
            return List.of();
        }
        for (String mover : known.movedBy()) {
            if (environment.has(mover)) {
                return Stream.ofNullable(expand("$" + mover)).toList();
            } else if (Lists.any(
                    commands.get(0).arguments(), word -> word.equals(mover) || word.startsWith(mover + "="))) {
                return List.of();
            }
        }
        return known.writes();
    }

    private boolean dropsRoot() {
        return known != null
                && known.entrypoint().dropsTo() != null
                && identity.credentials().isRoot() == Truth.YES
                && entrypointRuns()
                && !(known.entrypoint().mayStayRoot()
                        && Capabilities.maySwitchUser(container.securityContext()) == Truth.NO);
    }

    /** Expands a table's {@code ~} and {@code $NAME}. An unknown home becomes a wildcard; an unknown variable gives null. */
    @Nullable
    String expand(String path) {
        return expand(path, false);
    }

    /** Some programs take their home from /etc/passwd, whatever {@code HOME} says. */
    @Nullable
    String expand(String path, boolean homeFromPasswd) {
        if (path.startsWith("~/")) {
            String home = homeFromPasswd ? null : environment.value("HOME");
            if (home == null) {
                home = identity.credentials().isRoot() == Truth.YES && !dropsRoot() ? "/root" : "*";
            }
            return home.equals("*") ? home + path.substring(1) : UnixPaths.absolute(home + path.substring(1));
        }
        if (path.startsWith("$")) {
            int end = path.contains("/") ? path.indexOf('/') : path.length();
            String value = environment.value(path.substring(1, end));
            return value == null || !value.startsWith("/") ? null : UnixPaths.absolute(value + path.substring(end));
        }
        return path;
    }

    boolean covers(List<String> tablePaths, String path) {
        return tablePaths.stream()
                .map(this::expand)
                .anyMatch(directory -> directory != null && UnixPaths.within(directory, path));
    }

    boolean names(List<String> tablePaths, String path) {
        return tablePaths.stream().map(this::expand).anyMatch(path::equals);
    }
}
