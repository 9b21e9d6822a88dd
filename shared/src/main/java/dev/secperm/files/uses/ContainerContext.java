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
import dev.secperm.image.Accounts;
import dev.secperm.image.Image;
import dev.secperm.image.ImageFacts;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one container that tells what its programs will open.
 *
 * @param suggestive the mounted files whose name alone points to a program, such as {@code ssh-privatekey}
 */
public record ContainerContext(
        Container container,
        ImageFacts image,
        Identity identity,
        Environment environment,
        IntFunction<Environment> environmentOf,
        List<Invocation> commands,
        MountTable mounts,
        List<FileEntry> suggestive) {

    /**
     * This context with each set of variables that a script starts the program with, as in {@code PGSSLKEY=/key psql; exec app}. The
     * last start comes first, and the variables of the script's last program end the list.
     */
    List<ContainerContext> seenBy(Program program) {
        Map<List<Field<String>>, ContainerContext> distinct = new LinkedHashMap<>();
        for (int i = commands.size() - 1; i >= 0; i--) {
            Invocation command = commands.get(i);
            if (command.origin().main() && program.commands().contains(command.name())) {
                Environment its = environmentOf.apply(i);
                distinct.putIfAbsent(
                        its.all(),
                        new ContainerContext(
                                container, image, identity, its, environmentOf, commands, mounts, suggestive));
            }
        }
        distinct.putIfAbsent(environment.all(), this);
        return List.copyOf(distinct.values());
    }

    /** Whether the image's own entrypoint starts the image's program. */
    boolean entrypointRuns() {
        Image read = image.read();
        if (read != null) {
            List<String> arguments = container.node().texts("args");
            return !container.node().has("command")
                    && (!Invocation.namesProgram(arguments)
                            || read.config().cmd().isEmpty()
                            || !Invocation.namesProgram(read.config().cmd())
                            || arguments.get(0).equals(read.config().cmd().get(0)));
        }
        return Lists.any(
                commands,
                command -> command.callsEntrypoint()
                        ? !Invocation.namesProgram(command.arguments())
                        : command.origin().viaEntrypoint() && !passesOn(command));
    }

    boolean passesOn(Invocation command) {
        KnownImage known = image.standIn();
        return known != null && known.entrypoint().passesOn(command.executable());
    }

    /** The user that its entrypoint switches to; null if it does not. */
    public @Nullable Identity dropped() {
        if (!image.wasRead()) {
            return dropsRoot() ? serviceUser() : null;
        }
        Identity last = commands.stream()
                .filter(command -> command.origin().main())
                .map(Invocation::by)
                .reduce(identity, (earlier, later) -> later);
        return last == identity ? null : last;
    }

    /** The user that the image's program becomes when it starts as root; null if that is not known. */
    @Nullable
    Identity serviceUser() {
        KnownImage known = image.usual();
        Long uid = known == null ? null : known.serviceUid();
        return known == null || uid == null || identity.credentials().isRoot() != Truth.YES
                ? null
                : identity.droppedTo(uid, known.gidOfUid().getOrDefault(uid, uid));
    }

    /** Whether anything is known that could keep the process from writing in its image. */
    boolean judgesImage() {
        KnownImage known = image.usual();
        return image.wasRead()
                || container.readOnlyRootFilesystem()
                || (known != null && !known.directories().isEmpty());
    }

    /** The mounted directories that the entrypoint must give to its user, and cannot. */
    public List<FailedCommand> failedHandOvers() {
        KnownImage known = image.standIn();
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
        KnownImage known = image.usual();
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
        KnownImage known = image.standIn();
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
                home = Optional.ofNullable(image.accounts())
                        .map(accounts -> accounts.withUid(
                                Objects.requireNonNullElse(dropped(), identity).uid()))
                        .map(Accounts.Account::home)
                        .orElse(null);
            }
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

    /** A file of a mount or, if the image was read, of that. Null for any other. */
    @Nullable
    FileEntry find(String path) {
        return image.wasRead() && mounts.inImage(path) ? mounts.locate(path) : mounts.resolve(path);
    }
}
