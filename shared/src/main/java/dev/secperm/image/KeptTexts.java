package dev.secperm.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.Program;
import dev.secperm.workload.UnixPaths;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses the files of a layer whose text is worth keeping, and what to keep of each. */
public final class KeptTexts {
    /** The number of bytes at a file's start that tell whether it is a script. */
    public static final int HEAD = 128;

    private static final int LONGEST = 256 << 10;
    private static final int LONGEST_ACCOUNTS = 4 << 20;
    private static final int LONGEST_PROGRAM = 32 << 20;
    private static final List<String> NAMES =
            List.of("*.sh", "*.envsh", "*.bash", "*.conf", "*.cnf", "/etc/ssh/*_config", "/usr/local/bin/*-support");
    private static final List<String> ACCOUNTS = List.of("*/etc/passwd", "*/etc/group");
    private static final List<String> PROGRAMS = Program.ALL.stream()
            .filter(Program::hasBuiltInPaths)
            .flatMap(program -> program.commands().stream())
            .toList();
    private static final Pattern BUILD_OPTION = Pattern.compile(" --[a-z-]{1,40}=[\\w./-]{1,200}");

    /**
     * Part of a cached listing's name. It changes with the lists above, so that a listing which lacks newly wanted
     * texts is made again.
     */
    public static final String EDITION =
            Integer.toHexString(List.of(1, NAMES, ACCOUNTS, PROGRAMS).hashCode());

    private KeptTexts() {}

    /** Whether anything is kept of a file that has this size and starts with this text. */
    public static boolean wanted(String path, long size, String head) {
        boolean script = Shebang.of(head).isShell();
        int most = Glob.any(ACCOUNTS, path)
                        || (head.startsWith("root:") && (path.endsWith("passwd") || path.endsWith("group")))
                ? LONGEST_ACCOUNTS
                : script || Glob.any(NAMES, path)
                        ? LONGEST
                        : PROGRAMS.contains(UnixPaths.name(path)) ? LONGEST_PROGRAM : 0;
        return most > 0 && size <= most;
    }

    /** Of a program it keeps the options that it was built with, which name its directories. */
    public static String kept(String path, byte[] content) {
        if (!PROGRAMS.contains(UnixPaths.name(path)) || (content.length > 0 && content[0] == '#')) {
            return new String(content, UTF_8);
        }
        return BUILD_OPTION
                .matcher(new String(content, StandardCharsets.ISO_8859_1))
                .results()
                .limit(200)
                .map(MatchResult::group)
                .collect(Collectors.joining());
    }
}
