package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Carries out literal {@code cp}, {@code install}, {@code mkdir}, {@code chmod} and {@code chown} on a container's files. Whatever
 * cannot be followed makes the files that it may touch unknown.
 */
final class FileTools {
    static final Set<String> NAMES = Set.of(
            "chmod", "chown", "chgrp", "cp", "install", "mkdir", "touch", "tee", "mv", "ln", "rm", "rmdir", "sed",
            "cat", "umask", "tar", "rsync");
    private static final Set<String> OWNERSHIP_TOOLS = Set.of("chmod", "chown", "chgrp", "setfacl");
    private static final int MOST_COPIES = 200;

    private final Container container;
    private final EditedFiles files;
    private final List<Function<Invocation, FailedCommand>> failures = new ArrayList<>();
    private Truth succeeds = Truth.YES;
    private boolean umaskChanged;

    /** A failure is completed with its command once it is known what that failure stops. */
    record Result(Truth success, List<Function<Invocation, FailedCommand>> failures) {}

    FileTools(Container container, EditedFiles files) {
        this.container = container;
        this.files = files;
    }

    /** A command that is sure to be denied changes nothing. */
    Result follow(Invocation command) {
        failures.clear();
        succeeds = List.of("", "mkdir", "touch", "chmod", "chown", "chgrp").contains(command.name())
                        && !Lists.any(command.words(), word -> word.contains("$"))
                ? Truth.YES
                : Truth.UNKNOWN;
        List<FileWrite> writes = FileWrite.of(command);
        List<Truth> allowed = Lists.map(writes, write -> sure(write.allowed(command)));
        allowed.forEach(truth -> succeeds = succeeds.and(truth));
        if (writes.isEmpty() || Lists.any(allowed, truth -> truth != Truth.NO)) {
            change(command);
        }
        return new Result(succeeds, List.copyOf(failures));
    }

    static Truth sure(Judgement judgement) {
        return judgement.evidence().certain() ? judgement.truth() : Truth.UNKNOWN;
    }

    private void change(Invocation command) {
        followText(command);
        command.outputs().forEach(output -> touch(command, output));
        List<String> operands = FileWrite.operands(command);
        switch (command.name()) {
            case "umask" ->
                umaskChanged |= !operands.isEmpty() && !operands.get(0).matches("0*22");
            case "chmod", "chown", "chgrp" -> {
                if (operands.size() < 2) {
                    obscure(command, "", "runs " + command.name());
                }
                operands.stream().skip(1).forEach(target -> changeAttributes(command, operands.get(0), target));
            }
            case "cp", "install" -> copy(command);
            case "mkdir", "touch", "tee", "mv", "ln", "rm", "rmdir" ->
                operands.forEach(target -> touch(command, target));
            case "log", "info", "warn" -> {}
            default -> {
                // As in `xargs chmod`.
                if (Lists.any(command.words(), OWNERSHIP_TOOLS::contains)) {
                    obscure(command, "", "changes modes or owners");
                }
            }
        }
    }

    private void changeAttributes(Invocation command, String argument, String target) {
        String named = command.path(target);
        if (named == null) {
            obscure(command, target, "runs " + command.name());
            return;
        }
        String path = files.mounts().real(named);
        Cause cause =
                ran(command, "runs " + command.name() + (argument.contains("$") ? "" : " " + argument) + " on " + path);
        Function<Mount, AttributeChange> attempt =
                mount -> new AttributeChange(command, argument, command.by(), mount.backing());
        BiFunction<Mount, Inode, Inode> change =
                (mount, inode) -> attempt.apply(mount).apply(inode, cause);
        FileEntry file = files.mounts().locate(path);
        boolean recursive = command.hasOption("R") || command.arguments().contains("--recursive");
        if (path.contains("*")) {
            succeeds = succeeds.and(Truth.UNKNOWN);
            files.editBelow(path, change);
            obscureImage(command, path, cause);
            return;
        } else if (file.presence() == FileEntry.Presence.MISSING) {
            succeeds = succeeds.and(Truth.UNKNOWN);
            return;
        }
        noteFailure(attempt.apply(file.mount()), file);
        if (recursive && file.inImage()) {
            files.editImage(path, inode -> change.apply(file.mount(), inode));
        } else {
            files.edit(path, inode -> change.apply(file.mount(), inode));
        }
        if (recursive) {
            files.editBelow(UnixPaths.join(path, "*"), change);
        }
    }

    private void noteFailure(AttributeChange attempt, FileEntry file) {
        if ((file.inImage() && !file.present()) || !EditedFiles.changeable(file.mount())) {
            succeeds = succeeds.and(Truth.UNKNOWN);
            return;
        }
        Judgement right = attempt.withoutGuesses()
                .right(file.present() ? file.inode() : Inode.unknown(Stat.Type.UNKNOWN, Cause.derived("")));
        Judgement answer = right.denied() ? right : attempt.withoutGuesses().serversAnswer(file.inode());
        succeeds = succeeds.and(sure(right)).and(sure(answer));
        if (answer.denied()) {
            failures.add(command -> new FailedCommand.FailedChange(command, file, answer, !right.denied()));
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
                        .flatMap(path -> files.mounts().texts(files.mounts().locate(path)).stream())
                        .toList();
        for (String word :
                command.name().equals("sed") && command.hasOption("i") ? command.operands() : command.outputs()) {
            Optional.ofNullable(command.path(word)).ifPresent(path -> files.setText(path, joined));
        }
    }

    private void copy(Invocation command) {
        FileCopy copy = FileCopy.of(command);
        Optional.ofNullable(copy.danglingLink(command, files.mounts()))
                .ifPresent(link -> failures.add(whole -> new FailedCommand.CopiedLink(whole, link)));
        String target = copy.operands().size() < 2
                ? null
                : command.path(copy.operands().get(copy.operands().size() - 1));
        if (target == null) {
            copy.operands().forEach(operand -> touch(command, operand));
            return;
        }
        boolean intoDirectory = files.mounts().locate(target).stat().directory()
                || copy.operands().size() > 2
                || copy.operands().get(1).endsWith("/");
        for (String operand : copy.operands().subList(0, copy.operands().size() - 1).stream()
                .flatMap(word -> expand(command, word))
                .toList()) {
            String source = command.path(operand);
            if (source == null || source.contains("*") || !copy.plain() || command.mayNotRun()) {
                Cause cause = ran(command, "copies files to " + target);
                files.editBelow(
                        UnixPaths.join(files.mounts().real(target), "*"),
                        (mount, inode) -> inode.obscure(stat -> Stat.unknown(stat.type()), cause));
                touch(command, target);
            } else {
                copyFile(
                        command, copy, source, intoDirectory ? UnixPaths.join(target, UnixPaths.name(source)) : target);
            }
        }
    }

    private void copyFile(Invocation command, FileCopy copy, String source, String path) {
        MountTable mounts = files.mounts();
        FileEntry original = mounts.locate(source);
        FileEntry replaced = mounts.locate(path);
        Cause copied = ran(command, "copies " + source + " to " + path);
        files.setText(path, mounts.texts(original));
        // On lasting storage the path may be a directory, or a file whose mode and owner cp keeps.
        if (!files.startsKnown(replaced) || (replaced.inImage() && replaced.present())) {
            files.edit(path, old -> Inode.unknown(Stat.Type.UNKNOWN, copied));
            return;
        }
        Identity process = command.by();
        Stat stat = new Stat(
                Stat.Type.FILE,
                copy.mode(umaskChanged ? Mode.UNKNOWN : original.stat().mode()),
                process.uid(),
                mounts.locate(UnixPaths.parent(path)).groupOfNewFile(process));
        Inode made = new Inode(
                List.of(Reading.certain(stat)),
                Lists.plus(
                        original.inImage() && !original.present()
                                ? List.of()
                                : original.inode().because(),
                        copied));
        // The copy's owner is only as sure as the uid that made it.
        files.edit(
                path,
                old -> made.assuming(
                        process.uidCertain()
                                ? List.of()
                                : Reading.reported(process.readings()).conditions()));
    }

    /** The files that a pattern matches in a projected volume whose names are all known; else the word itself. */
    private Stream<String> expand(Invocation command, String word) {
        String pattern = command.path(word);
        Mount mount = pattern == null || !pattern.contains("*")
                ? null
                : files.mounts().mountOf(pattern);
        List<String> matches = pattern == null || mount == null ? null : FileQueries.matches(files.mounts(), pattern);
        return matches == null || matches.isEmpty() || matches.size() >= MOST_COPIES
                ? Stream.of(word)
                : matches.stream();
    }

    /** Something is made or removed at this path, in a way that is not followed. */
    private void touch(Invocation command, String word) {
        String path = command.path(word);
        FileEntry file =
                path == null || path.contains("*") ? null : files.mounts().locate(path);
        boolean removes = List.of("rm", "rmdir", "mv").contains(command.name());
        if (path == null
                || file == null
                || file.mountPoint()
                || (!removes && (file.present() || !files.startsKnown(file)))
                || (removes
                        && file.presence() == FileEntry.Presence.MISSING
                        && !command.name().equals("mv"))) {
            return;
        }
        if (command.name().equals("mkdir") && command.hasOption("p")) {
            touch(command, UnixPaths.parent(file.path()));
        }
        if (sure(files.mounts()
                        .judge(command.by(), Access.WRITE, files.mounts().toWrite(UnixPaths.parent(file.path()))))
                != Truth.NO) {
            Inode made = made(command, file, ran(command, "writes " + path));
            files.edit(path, inode -> made);
        }
    }

    /** A hook or probe is the only one to count on what it makes, so the owner of that is known all the same. */
    private Inode made(Invocation command, FileEntry file, Cause cause) {
        boolean fresh = !command.conditional()
                && command.by().uidCertain()
                && !List.of("rm", "rmdir", "mv", "ln").contains(command.name());
        boolean directory = command.name().equals("mkdir") && !command.mayNotRun();
        if (!fresh || (file.presence() != FileEntry.Presence.MISSING && !directory)) {
            return Inode.unknown(directory ? Stat.Type.DIRECTORY : Stat.Type.UNKNOWN, cause);
        }
        FileEntry parent = files.mounts().locate(UnixPaths.parent(file.path()));
        boolean setsMode = command.hasOption("m") || Lists.any(command.arguments(), word -> word.startsWith("--mode"));
        Mode mode = !directory || setsMode ? Mode.UNKNOWN : modeOfNewDirectory(parent);
        return Inode.of(
                new Stat(
                        directory ? Stat.Type.DIRECTORY : Stat.Type.FILE,
                        mode,
                        command.by().uid(),
                        parent.groupOfNewFile(command.by())),
                cause);
    }

    private Mode modeOfNewDirectory(FileEntry parent) {
        Truth setgid = parent.stat().mode().hasAll(Mode.SETGID);
        return umaskChanged
                ? Mode.UNKNOWN.set(0700)
                : setgid == Truth.UNKNOWN
                        ? Mode.of(0755).forget(Mode.SETGID)
                        : Mode.of(setgid == Truth.YES ? 02755 : 0755);
    }

    /** Makes unknown all that a word may name: what lies below its known start, or else everything. */
    void obscure(Invocation command, String word, String deed) {
        Cause cause = ran(command, deed + ", on paths that are not literal");
        String start = word.startsWith("/") && word.contains("$") ? word.substring(0, word.indexOf('$')) : "/";
        files.editBelow(
                start.equals("/") ? "*" : start + "*",
                (mount, inode) -> inode.obscure(stat -> Stat.unknown(stat.type()), cause));
        obscureImage(command, start + "*", cause);
        succeeds = succeeds.and(Truth.UNKNOWN);
    }

    /** Only root can give itself more access to the image than it has. */
    private void obscureImage(Invocation command, String pattern, Cause cause) {
        if (command.by().credentials().isRoot() != Truth.NO) {
            files.editImage(
                    UnixPaths.parent(pattern.substring(0, pattern.indexOf('*') + 1)),
                    inode -> inode.obscure(stat -> Stat.unknown(stat.type()), cause));
        }
    }

    private Cause ran(Invocation command, String deed) {
        return Cause.written(
                        (command.origin().inImage() ? command.origin().label() : container.display()) + " " + deed,
                        command.origin().at())
                .graded(Evidence.DERIVED);
    }
}
