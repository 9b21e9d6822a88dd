package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Follows what a container's commands do to its writable volumes. Literal {@code cp}, {@code install}, {@code chmod}
 * and {@code chown} are carried out; whatever cannot be followed makes the files that it may touch unknown.
 */
public final class VolumeEdits {
    private static final Set<String> OWNERSHIP_TOOLS = Set.of("chmod", "chown", "chgrp", "setfacl");
    /** Each edit rebuilds the mount table, so that very long scripts are followed only this far. */
    private static final int MOST_EDITS = 200;

    private final Container container;
    private final Identity process;
    private final Environment environment;
    private final Map<String, VolumeState> volumes;
    private final List<FailedCommand> failedCommands = new ArrayList<>();
    private MountTable mounts;
    private boolean umaskChanged;
    private int edits;

    private VolumeEdits(
            Container container,
            Identity process,
            Environment environment,
            Map<String, VolumeState> before,
            MountTable mounts) {
        this.container = container;
        this.process = process;
        this.environment = environment;
        this.volumes = new LinkedHashMap<>(before);
        this.mounts = mounts;
    }

    /** The volumes are the very map that was given if the commands change nothing. */
    public record Result(Map<String, VolumeState> volumes, List<FailedCommand> failedCommands) {}

    public static Result follow(
            Container container,
            Identity process,
            Environment environment,
            List<Invocation> commands,
            Map<String, VolumeState> before,
            MountTable mounts) {
        if (!Lists.any(mounts.mounts(), mount -> !mount.readOnly())) {
            return new Result(before, List.of());
        }
        VolumeEdits edits = new VolumeEdits(container, process, environment, before, mounts);
        for (Invocation command : commands) {
            if (edits.edits > MOST_EDITS) {
                edits.obscureAll(command, "runs more commands than secperm follows");
                break;
            }
            edits.follow(command);
        }
        return new Result(edits.edits == 0 ? before : edits.volumes, List.copyOf(edits.failedCommands));
    }

    private void follow(Invocation command) {
        command.outputs().forEach(output -> touch(command, output));
        List<String> operands = command.operands();
        followText(command);
        switch (command.name()) {
            case "umask" -> umaskChanged = true;
            case "chmod", "chown", "chgrp" -> {
                if (operands.size() < 2) {
                    obscureAll(command, "runs " + command.name());
                }
                operands.stream().skip(1).forEach(target -> changeAttributes(command, operands.get(0), target));
            }
            case "cp", "install" -> copy(command);
            case "mkdir", "touch", "tee", "mv", "ln", "rm" -> operands.forEach(target -> touch(command, target));
            case "echo", "printf", "log", "info", "warn" -> {}
            default -> {
                // As in `find -exec chown` and `xargs chmod`.
                if (Lists.any(command.words(), OWNERSHIP_TOOLS::contains)) {
                    noteSweep(command);
                    obscureAll(command, "changes modes or owners");
                }
            }
        }
    }

    private void changeAttributes(Invocation command, String argument, String target) {
        String path = command.path(target);
        if (path == null) {
            obscureAll(command, "runs " + command.name());
            return;
        }
        Cause cause =
                ran(command, "runs " + command.name() + (argument.contains("$") ? "" : " " + argument) + " on " + path);
        Function<Mount, AttributeChange> attempt =
                mount -> new AttributeChange(command, argument, process, mount.backing());
        BiFunction<Mount, Inode, Inode> change =
                (mount, inode) -> attempt.apply(mount).apply(inode, cause);
        boolean pattern = path.contains("*");
        if (!pattern) {
            FileEntry file = mounts.locate(path);
            noteFailure(attempt.apply(file.mount()), file);
            edit(path, inode -> change.apply(file.mount(), inode));
        }
        if (pattern || command.hasOption("R") || command.arguments().contains("--recursive")) {
            editBelow(pattern ? path : UnixPaths.join(path, "*"), change);
        }
    }

    private void noteFailure(AttributeChange attempt, FileEntry file) {
        if (file.inImage() || !changeable(file.mount())) {
            return;
        }
        Judgement right = file.presence() == FileEntry.Presence.PRESENT
                ? attempt.withoutGuesses().right(file.inode())
                : attempt.withoutGuesses().right(Inode.unknown(Stat.Type.UNKNOWN, Cause.derived("")));
        Judgement answer = right.denied() ? right : attempt.withoutGuesses().serversAnswer(file.inode());
        if (answer.denied()) {
            failedCommands.add(new FailedCommand.FailedChange(attempt.command(), file, answer, !right.denied()));
        }
    }

    /** {@code find DIRECTORY -exec chown OWNER {} +} fails if its command does. */
    private void noteSweep(Invocation command) {
        List<String> words = command.words();
        int exec = words.indexOf("-exec");
        String path =
                command.name().equals("find") && exec > 1 && words.contains("+") ? command.path(words.get(1)) : null;
        Invocation change = command.withWords(words.subList(exec + 1, words.size()));
        if (path != null
                && change.name().equals("chown")
                && !change.operands().isEmpty()
                && !words.contains("-user")
                && !words.contains("-uid")) {
            FileEntry file = mounts.locate(path);
            noteFailure(
                    new AttributeChange(
                            change,
                            change.operands().get(0),
                            process,
                            file.mount().backing()),
                    file);
        }
    }

    /** A program's configuration may reach it through {@code cat}. Any other writer leaves a text that is not known. */
    private void followText(Invocation command) {
        List<Field<String>> joined = !command.name().equals("cat")
                ? List.of()
                : command.operands().stream()
                        .flatMap(operand -> expand(command, operand))
                        .map(command::path)
                        .filter(Objects::nonNull)
                        .flatMap(path -> mounts.texts(mounts.locate(path)).stream())
                        .toList();
        for (String word :
                command.name().equals("sed") && command.hasOption("i") ? command.operands() : command.outputs()) {
            Optional.ofNullable(command.path(word)).ifPresent(path -> setText(path, joined));
        }
    }

    private void setText(String path, List<Field<String>> parts) {
        FileEntry file = mounts.resolve(path);
        String inVolume = file == null ? null : file.mount().inVolume(path);
        if (file != null && inVolume != null && changeable(file.mount()) && !parts.equals(mounts.texts(file))) {
            volumes.put(file.mount().volume().name(), file.mount().volume().withText(inVolume, parts));
            rebuild();
        }
    }

    private void copy(Invocation command) {
        FileCopy copy = FileCopy.of(command);
        Optional.ofNullable(copy.danglingLink(command, mounts))
                .ifPresent(link -> failedCommands.add(new FailedCommand.CopiedLink(command, link)));
        String target = copy.operands().size() < 2
                ? null
                : command.path(copy.operands().get(copy.operands().size() - 1));
        FileEntry destination = target == null ? null : mounts.resolve(target);
        if (target == null || destination == null) {
            copy.operands().forEach(operand -> touch(command, operand));
            return;
        }
        boolean intoDirectory = destination.stat().directory()
                || copy.operands().size() > 2
                || copy.operands().get(1).endsWith("/");
        List<String> sources = copy.operands().subList(0, copy.operands().size() - 1).stream()
                .flatMap(operand -> expand(command, operand))
                .toList();
        for (String operand : sources) {
            String source = command.path(operand);
            if (source == null || source.contains("*") || !copy.plain() || command.mayNotRun()) {
                Cause cause = ran(command, "copies files to " + target);
                editBelow(
                        UnixPaths.join(target, "*"),
                        (mount, inode) -> inode.obscure(stat -> Stat.unknown(stat.type()), cause));
                touch(command, target);
                continue;
            }
            copyFile(command, copy, source, intoDirectory ? UnixPaths.join(target, UnixPaths.name(source)) : target);
        }
    }

    private void copyFile(Invocation command, FileCopy copy, String source, String path) {
        FileEntry parent = mounts.resolve(UnixPaths.parent(path));
        FileEntry original = mounts.resolve(source);
        Mount mount = mounts.mountOf(path);
        Cause copied = ran(command, "copies " + source + " to " + path);
        setText(path, original == null ? List.of() : mounts.texts(original));
        // On lasting storage the path may be a directory, or a file whose mode and owner cp keeps.
        if (mount == null || mount.backing().nature() != Backing.Nature.SCRATCH) {
            edit(path, replaced -> Inode.unknown(Stat.Type.UNKNOWN, copied));
            return;
        }
        Mode mode = copy.mode(
                original == null || umaskChanged
                        ? Mode.UNKNOWN
                        : original.stat().mode());
        Stat stat =
                new Stat(Stat.Type.FILE, mode, process.uid(), parent == null ? null : parent.groupOfNewFile(process));
        List<Cause> history = original == null ? List.of() : original.inode().because();
        Inode made = new Inode(List.of(Reading.certain(stat)), Lists.plus(history, copied));
        // The copy's owner is only as sure as the uid that made it.
        boolean uidAssumed = !process.uidCertain();
        edit(
                path,
                replaced -> made.assuming(
                        uidAssumed ? Reading.reported(process.readings()).conditions() : List.of()));
    }

    /** The files that a pattern matches in a projected volume whose names are all known; else the word itself. */
    private Stream<String> expand(Invocation command, String word) {
        String pattern = command.path(word);
        Mount mount = pattern == null || !pattern.contains("*") ? null : mounts.mountOf(pattern);
        if (pattern == null
                || mount == null
                || !mount.backing().projected()
                || mount.volume().unnamed() != null) {
            return Stream.of(word);
        }
        List<String> matches = mounts.list(mount).stream()
                .map(FileEntry::path)
                .filter(path -> UnixPaths.parent(path).equals(UnixPaths.parent(pattern))
                        && !UnixPaths.name(path).startsWith("."))
                .filter(path -> Glob.matches(pattern, path))
                .limit(MOST_EDITS)
                .toList();
        return matches.isEmpty() || matches.size() == MOST_EDITS ? Stream.of(word) : matches.stream();
    }

    /** Something is made or removed at this path, in a way that is not followed. */
    private void touch(Invocation command, String word) {
        String path = command.path(word);
        FileEntry file = path == null || path.contains("*") ? null : mounts.resolve(path);
        boolean removes = command.name().equals("rm") || command.name().equals("mv");
        if (path != null
                && file != null
                && !file.mountPoint()
                && (removes || file.presence() != FileEntry.Presence.PRESENT)) {
            boolean stays = !removes && file.mount().backing().nature() != Backing.Nature.SCRATCH;
            Stat.Type type =
                    command.name().equals("mkdir") && !command.mayNotRun() ? Stat.Type.DIRECTORY : Stat.Type.UNKNOWN;
            Cause cause = ran(command, "writes " + path);
            edit(
                    path,
                    inode -> stays
                            ? inode
                            : type == Stat.Type.DIRECTORY
                                    ? newDirectory(command, path, cause)
                                    : Inode.unknown(type, cause));
        }
    }

    private Inode newDirectory(Invocation command, String path, Cause cause) {
        FileEntry parent = mounts.resolve(UnixPaths.parent(path));
        if (parent == null || umaskChanged || command.hasOption("m") || !process.uidCertain()) {
            return Inode.unknown(Stat.Type.DIRECTORY, cause);
        }
        Truth setgid = parent.stat().mode().hasAll(Mode.SETGID);
        Mode mode = setgid == Truth.UNKNOWN
                ? Mode.of(0755).forget(Mode.SETGID)
                : Mode.of(setgid == Truth.YES ? 02755 : 0755);
        return Inode.of(new Stat(Stat.Type.DIRECTORY, mode, process.uid(), parent.groupOfNewFile(process)), cause);
    }

    private void obscureAll(Invocation command, String deed) {
        Cause cause = ran(command, deed + ", on paths that are not literal");
        editBelow("*", (mount, inode) -> inode.obscure(stat -> Stat.unknown(stat.type()), cause));
    }

    private void edit(String path, UnaryOperator<Inode> change) {
        FileEntry file = mounts.resolve(path);
        String inVolume = file == null ? null : file.mount().inVolume(path);
        if (file == null || inVolume == null || !changeable(file.mount())) {
            return;
        }
        // What lies at an unlisted path may be a file or a directory.
        Inode before = file.presence() == FileEntry.Presence.PRESENT
                ? file.inode()
                : new Inode(
                        file.inode().readings().stream()
                                .map(reading -> reading.with(untyped(reading.value())))
                                .toList(),
                        file.inode().because());
        Inode after = change.apply(before);
        if (!after.equals(before)) {
            volumes.put(file.mount().volume().name(), file.mount().volume().with(inVolume, after));
            rebuild();
        }
    }

    private void editBelow(String pattern, BiFunction<Mount, Inode, Inode> edit) {
        for (Mount mount : List.copyOf(mounts.mounts())) {
            if (!changeable(mount)) {
                continue;
            }
            UnaryOperator<Inode> change = inode -> edit.apply(mount, inode);
            VolumeState volume =
                    Objects.requireNonNull(volumes.get(mount.volume().name()));
            String subPath = Objects.requireNonNullElse(mount.subPath(), "");
            VolumeState changed = volume.changeEach(
                    name -> {
                        String below = UnixPaths.below(subPath, name);
                        return below != null && Glob.matches(pattern, UnixPaths.join(mount.path(), below));
                    },
                    change);
            if (!mount.whole() && !volume.entries().containsKey(subPath) && Glob.matches(pattern, mount.path())) {
                changed = changed.with(subPath, change.apply(mount.top().inode()));
            }
            String directory = UnixPaths.parent(pattern.substring(0, pattern.indexOf('*') + 1));
            VolumeState.Entry unnamed = volume.unnamed();
            if (unnamed != null
                    && (UnixPaths.within(directory, mount.path()) || UnixPaths.within(mount.path(), directory))) {
                // Only some of the unnamed files may be meant, so all that is known of them is what the change leaves
                // alone.
                Inode after = change.apply(unnamed.inode());
                changed = changed.withUnnamed(new Inode(
                        List.of(Reading.certain(common(unnamed.inode().stat(), after.stat()))), after.because()));
            }
            volumes.put(volume.name(), changed);
        }
        rebuild();
    }

    private static Stat common(Stat a, Stat b) {
        Mode mode =
                a.mode().forget(~b.mode().known() | (a.mode().bits() ^ b.mode().bits()));
        return new Stat(
                a.type(),
                mode,
                Objects.equals(a.uid(), b.uid()) ? a.uid() : null,
                Objects.equals(a.gid(), b.gid()) ? a.gid() : null);
    }

    private static Stat untyped(Stat stat) {
        return new Stat(Stat.Type.UNKNOWN, stat.mode(), stat.uid(), stat.gid());
    }

    private static boolean changeable(Mount mount) {
        return !mount.readOnly() && mount.backing().nature() != Backing.Nature.FIXED;
    }

    private void rebuild() {
        edits++;
        mounts = new MountTable(container, mounts.image(), volumes, environment::expand, null);
    }

    private Cause ran(Invocation command, String deed) {
        return Cause.written(container.display() + " " + deed, command.origin().at())
                .graded(Evidence.DERIVED);
    }
}
