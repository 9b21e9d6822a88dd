package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Follows a tool's effect on a container's files. It carries out {@code chmod} and {@code chown}, and leaves the making
 * of files to {@link NewFiles}. Whatever cannot be followed makes the files that it may touch unknown.
 */
final class FileTools {
    static final Set<String> NAMES = Set.of(
            "chmod", "chown", "chgrp", "cp", "install", "mkdir", "touch", "tee", "mv", "ln", "rm", "rmdir", "sed",
            "cat", "umask", "tar", "rsync");
    private static final Set<String> OWNERSHIP_TOOLS = Set.of("chmod", "chown", "chgrp", "setfacl");

    private final EditedFiles files;
    private final NewFiles newFiles;
    private final List<Function<Invocation, FailedCommand>> failures = new ArrayList<>();
    private Truth succeeds = Truth.YES;

    /** Each failure is a function of its command, because only the rest of the script shows whether the failure stops it. */
    record Result(Truth success, List<Function<Invocation, FailedCommand>> failures) {}

    FileTools(EditedFiles files) {
        this.files = files;
        this.newFiles = new NewFiles(files);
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
        newFiles.followText(command);
        command.outputs().forEach(output -> newFiles.touch(command, output));
        List<String> operands = FileWrite.operands(command);
        switch (command.name()) {
            case "umask" -> newFiles.setUmask(operands);
            case "chmod", "chown", "chgrp" -> {
                if (operands.size() < 2) {
                    obscure(command, "", "runs " + command.name());
                }
                operands.stream().skip(1).forEach(target -> changeAttributes(command, operands.get(0), target));
            }
            case "cp", "install" -> {
                FileCopy copy = FileCopy.of(command);
                Optional.ofNullable(copy.danglingLink(command, files.mounts()))
                        .ifPresent(link -> failures.add(whole -> new FailedCommand.CopiedLink(whole, link)));
                newFiles.copy(command, copy);
            }
            case "mkdir", "touch", "tee", "mv", "ln", "rm", "rmdir" ->
                operands.forEach(target -> newFiles.touch(command, target));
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
        Cause cause = files.cause(
                command, "runs " + command.name() + (argument.contains("$") ? "" : " " + argument) + " on " + path);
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

    /**
     * Makes every file unknown that a word may name. For {@code /data/$X} those are the files below /data, and for
     * {@code $X} all files.
     */
    void obscure(Invocation command, String word, String deed) {
        Cause cause = files.cause(command, deed + ", on paths that are not literal");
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
}
