package dev.secperm.files.commands;

import java.util.Set;

/** Names the standard tools whose effect on files is known, so that they count as no unknown program. */
final class Tools {
    /** These change no file's mode or owner. */
    private static final Set<String> FILTERS = Set.of(
            "grep",
            "egrep",
            "awk",
            "cut",
            "tr",
            "sort",
            "uniq",
            "head",
            "tail",
            "wc",
            "ls",
            "find",
            "cmp",
            "diff",
            "date",
            "hostname",
            "uname",
            "expr",
            "seq",
            "printenv",
            "nproc",
            "pgrep",
            "jq",
            "base64",
            "envsubst",
            "xargs",
            "sleep",
            "setcap",
            "capsh",
            "getcap",
            "df",
            "du",
            "echo",
            "true");

    private static final Set<String> QUESTIONS = Set.of("grep", "egrep", "cmp", "diff", "pgrep", "ls");

    private Tools() {}

    static boolean has(String name) {
        return FileTools.NAMES.contains(name) || FILTERS.contains(name) || FileQueries.NAMES.contains(name);
    }

    /** Whether the tool's failure is an answer and no fault, as when {@code grep} finds nothing. */
    static boolean asks(String name) {
        return QUESTIONS.contains(name);
    }
}
