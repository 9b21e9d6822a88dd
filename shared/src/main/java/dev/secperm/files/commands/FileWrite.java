package dev.secperm.files.commands;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * A path that a command changes.
 *
 * @param target the file or directory whose mode decides, as the command finds it
 */
public record FileWrite(String path, Way way, FileEntry target, String verb) {
    public enum Way {
        FILE,
        DIRECTORY,
        REMOVAL,
        ATTRIBUTES;

        boolean needsFile() {
            return this == REMOVAL || this == ATTRIBUTES;
        }
    }

    /** For the tools whose words say what they write. */
    public static List<FileWrite> of(Invocation command) {
        List<FileWrite> writes = new ArrayList<>();
        command.outputs().forEach(output -> add(command, output, Way.FILE, "writes", writes));
        String verb = "runs " + command.name() + " on";
        BiConsumer<Way, List<String>> each =
                (way, words) -> words.forEach(word -> add(command, word, way, verb, writes));
        List<String> operands = operands(command);
        List<String> last = operands.isEmpty() ? operands : operands.subList(operands.size() - 1, operands.size());
        switch (command.name()) {
            case "mkdir" -> each.accept(Way.DIRECTORY, operands);
            case "touch", "tee" -> each.accept(Way.FILE, operands);
            case "rm", "rmdir" -> each.accept(Way.REMOVAL, operands);
            case "cp", "install", "ln", "rsync" ->
                each.accept(command.arguments().contains("-d") ? Way.DIRECTORY : Way.FILE, last);
            case "mv" -> {
                each.accept(Way.FILE, last);
                each.accept(Way.REMOVAL, operands.subList(0, operands.size() - last.size()));
            }
            case "sed" ->
                each.accept(
                        Way.REMOVAL,
                        command.hasOption("i")
                                ? operands.stream()
                                        .skip(command.arguments().contains("-e") ? 0 : 1)
                                        .toList()
                                : List.of());
            case "tar" -> each.accept(Way.FILE, unpacksInto(command));
            case "chmod", "chown", "chgrp" ->
                each.accept(Way.ATTRIBUTES, operands.stream().skip(1).toList());
            case "test" -> addTested(command, writes);
            default -> {}
        }
        return writes;
    }

    /** Without the values of options. */
    static List<String> operands(Invocation command) {
        List<String> words = command.arguments();
        Set<String> valued = switch (command.name()) {
            case "mkdir" -> Set.of("-m");
            case "sed" -> Set.of("-e", "-f");
            case "touch" -> Set.of("-t", "-d", "-r");
            default -> Set.of();
        };
        return IntStream.range(0, words.size())
                .filter(i -> !words.get(i).startsWith("-") && (i == 0 || !valued.contains(words.get(i - 1))))
                .mapToObj(words::get)
                .toList();
    }

    private static List<String> unpacksInto(Invocation command) {
        List<String> words = command.arguments();
        int directory = Math.max(words.indexOf("-C"), words.indexOf("--directory")) + 1;
        boolean unpacks =
                words.contains("--extract") || (!words.isEmpty() && words.get(0).matches("-?[a-zA-Z]*x[a-zA-Z]*"));
        return unpacks && directory < words.size() ? List.of(directory == 0 ? "." : words.get(directory)) : List.of();
    }

    /** A script that stops unless it may write a path needs to write it. */
    private static void addTested(Invocation command, List<FileWrite> writes) {
        if (command.heeded() && command.arguments().indexOf("-w") == 0) {
            add(command, command.arguments().get(1), Way.FILE, "stops unless it may write", writes);
        }
    }

    private static void add(Invocation command, String word, Way way, String verb, List<FileWrite> writes) {
        String named = command.path(word);
        FileEntry file = named == null ? null : command.mounts().locate(named);
        if (named == null
                || file == null
                || (way == Way.DIRECTORY && file.present())
                || (way.needsFile() && file.inImage() && file.presence() == FileEntry.Presence.MISSING)) {
            return;
        }
        // To remove or replace a file, one writes its directory. That of a link is not its target's.
        boolean inParent = way == Way.REMOVAL && !file.mountPoint();
        String path = inParent
                ? UnixPaths.join(command.mounts().real(UnixPaths.parent(named)), UnixPaths.name(named))
                : file.path();
        writes.add(new FileWrite(
                path,
                way == Way.REMOVAL && command.name().equals("sed") ? Way.FILE : way,
                way == Way.ATTRIBUTES ? file : command.mounts().toWrite(inParent ? UnixPaths.parent(path) : path),
                verb));
    }

    /** Whether the mount and the modes allow it. Who may change attributes is judged with the change. */
    Judgement allowed(Invocation command) {
        return way != Way.ATTRIBUTES || target.mount().readOnly()
                ? command.mounts().judge(command.by(), Access.WRITE, target)
                : Judgement.ALLOWED;
    }
}
