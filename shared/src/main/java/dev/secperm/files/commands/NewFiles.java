package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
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
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the files and directories that commands such as {@code cp}, {@code mkdir} and {@code cat >FILE} leave. */
final class NewFiles {
    private static final int MOST_COPIES = 200;

    private final EditedFiles files;
    private boolean umaskChanged;

    NewFiles(EditedFiles files) {
        this.files = files;
    }

    /** Any mask but the usual 022 makes the modes of later files unknown. */
    void setUmask(List<String> operands) {
        umaskChanged |= !operands.isEmpty() && !operands.get(0).matches("0*22");
    }

    /** A program's configuration may reach it through {@code cat}. Any other writer leaves a text that is not known. */
    void followText(Invocation command) {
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

    void copy(Invocation command, FileCopy copy) {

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
                Cause cause = files.cause(command, "copies files to " + target);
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
        Cause copied = files.cause(command, "copies " + source + " to " + path);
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

    /** Notes that a command makes or removes this path, without following the file's content. */
    void touch(Invocation command, String word) {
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
        if (FileTools.sure(files.mounts()
                        .judge(command.by(), Access.WRITE, files.mounts().toWrite(UnixPaths.parent(file.path()))))
                != Truth.NO) {
            Inode made = made(command, file, files.cause(command, "writes " + path));
            files.edit(path, inode -> made);
        }
    }

    /**
     * The inode of a new file. Its owner is kept even if a hook or probe makes it, since nothing else counts on that
     * file.
     */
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
}
