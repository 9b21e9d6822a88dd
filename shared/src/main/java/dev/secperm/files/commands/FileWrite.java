package dev.secperm.files.commands;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A path that a command changes.
 *
 * @param target the file or directory whose mode decides, as the command finds it
 */
public record FileWrite(String path, Way way, FileEntry target, String verb) {
    private static final Map<String, Pattern> VALUED_OPTIONS = Map.of(
            "mkdir", Pattern.compile("-[pv]*m|--mode"),
            "install", Pattern.compile("-[Ddpv]*[mog]|--(mode|owner|group)"),
            "sed", Pattern.compile("-[ef]"),
            "touch", Pattern.compile("-[acm]*[tdr]|--(date|reference)"));

    public enum Way {
        FILE,
        DIRECTORY,
        REMOVAL,
        ATTRIBUTES;

        boolean needsFile() {
            return this == REMOVAL || this == ATTRIBUTES;
        }
    }

    /** The paths that a command writes, as far as its redirections and arguments show them. */
    public static List<FileWrite> of(Invocation command) {
        List<FileWrite> writes = new ArrayList<>();
        command.outputs().forEach(output -> add(command, output, Way.FILE, "writes", writes));
        String verb = "runs " + command.name() + " on";
        BiConsumer<Way, List<String>> each =
                (way, words) -> words.forEach(word -> add(command, word, way, verb, writes));
        List<String> operands = operands(command);

        switch (command.name()) {
            case "mkdir" -> each.accept(Way.DIRECTORY, operands);
            case "touch", "tee" -> each.accept(Way.FILE, operands);
            case "rm", "rmdir" -> each.accept(Way.REMOVAL, operands);
            case "cp", "install", "ln", "rsync" ->
                each.accept(
                        command.name().equals("install") && command.hasOption("d") ? Way.DIRECTORY : Way.FILE,
                        destination(command, operands));
            case "mv" -> {
                each.accept(Way.FILE, destination(command, operands));
                each.accept(
                        Way.REMOVAL,
                        operands.subList(0, Math.max(0, operands.size() - 1)).stream()
                                .skip(command.arguments().contains("-t") ? 1 : 0)
                                .toList());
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

    /** The command's operands, without options and their values: only {@code /a} for {@code mkdir -m 700 /a}. */
    static List<String> operands(Invocation command) {
        List<String> words = command.arguments();
        Pattern valued = VALUED_OPTIONS.get(command.name());
        if (valued == null) {
            return command.operands();
        }
        return IntStream.range(0, words.size())
                .filter(i -> !words.get(i).startsWith("-")
                        && (i == 0 || !valued.matcher(words.get(i - 1)).matches()))
                .mapToObj(words::get)
                .toList();
    }

    /** Whether the command is a {@code mkdir} or {@code chown} of a path that is not known. */
    public static boolean missesPath(Invocation command) {
        List<String> operands = operands(command);
        return List.of("mkdir", "chown").contains(command.name())
                && !operands.isEmpty()
                && operands.get(operands.size() - 1).contains("$");
    }

    /** What a copy, a move or a link writes; nothing if that is not sure. */
    private static List<String> destination(Invocation command, List<String> operands) {
        String named = valueOf(command, "-[a-zA-Z]*t", "--target-directory");
        if (command.name().equals("rsync")) {
            return syncsInto(command);
        } else if (named != null) {
            return List.of(named);
        } else if (operands.size() < 2 && !command.hasOption("d")) {
            return command.name().equals("ln") && !operands.isEmpty() ? List.of(".") : List.of();
        }
        String target = operands.isEmpty() ? "" : operands.get(operands.size() - 1);
        String inside = operands.size() == 2 && command.name().equals("cp")
                ? command.path(target + "/" + UnixPaths.name(operands.get(0)))
                : null;
        // To copy over a file, one writes that file and not its directory.
        return List.of(inside != null && command.mounts().locate(inside).present() ? inside : target);
    }

    /** The target of {@code rsync}; nothing if the last word is on another host, or may be an option's value. */
    private static List<String> syncsInto(Invocation command) {
        List<String> words = command.words();
        String last = words.get(words.size() - 1);
        return words.size() < 3
                        || last.contains(":")
                        || last.startsWith("-")
                        || words.get(words.size() - 2).startsWith("-")
                ? List.of()
                : spreadsInto(command, last);
    }

    private static List<String> unpacksInto(Invocation command) {
        List<String> words = command.arguments();
        boolean unpacks =
                words.contains("--extract") || (!words.isEmpty() && words.get(0).matches("-?[a-zA-Z]*x[a-zA-Z]*"));
        String directory = valueOf(command, "-[a-zA-Z]*C", "--directory");
        boolean elsewhere =
                words.contains("--to-stdout") || Lists.any(words, word -> word.matches("-?[a-zA-Z]*(O|C.)[a-zA-Z]*"));
        return unpacks && !elsewhere ? spreadsInto(command, requireNonNullElse(directory, ".")) : List.of();
    }

    /**
     * The directory that {@code tar} or {@code rsync} must write. A directory of the image that has entries is left
     * out, since all the files may land in its subdirectories.
     */
    private static List<String> spreadsInto(Invocation command, String directory) {
        String path = command.path(directory);
        List<String> names = path == null || !command.mounts().inImage(path)
                ? null
                : command.mounts().names(path);
        return "/".equals(path) || (names != null && !names.isEmpty()) ? List.of() : List.of(directory);
    }

    private static @Nullable String valueOf(Invocation command, String shortForm, String longForm) {
        List<String> words = command.arguments();
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).startsWith(longForm + "=")) {
                return words.get(i).substring(longForm.length() + 1);
            } else if ((words.get(i).matches(shortForm) || words.get(i).equals(longForm)) && i + 1 < words.size()) {
                return words.get(i + 1);
            }
        }
        return null;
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
        // Removing or replacing a file writes its directory. For a link that is the link's directory, not the target's.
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
