package dev.secperm.files.commands;

import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mode argument of {@code chmod} and {@code install}. */
final class ChmodMode {
    private static final Pattern OCTAL = Pattern.compile("0*[0-7]{1,4}");
    private static final Pattern CLAUSE = Pattern.compile("([ugoa]+)([-+=])([rwxX]*)|\\+x");

    private ChmodMode() {}

    /** The mode that results; unknown for any form but digits and plain clauses such as {@code go-rwx}. */
    static Mode apply(String argument, Stat stat) {
        if (OCTAL.matcher(argument).matches()) {
            Mode mode = Mode.of(Integer.parseInt(argument, 8));
            // On a directory GNU chmod keeps the setgid bit and BusyBox clears it.
            boolean disputed = stat.directory()
                    && stat.mode().hasAll(Mode.SETGID) != Truth.NO
                    && mode.hasAll(Mode.SETGID) == Truth.NO;
            return disputed ? mode.forget(Mode.SETGID) : mode;
        }
        Mode mode = stat.mode();
        for (String text : argument.split(",", -1)) {
            Matcher clause = CLAUSE.matcher(text);
            if (!clause.matches()) {
                return Mode.UNKNOWN;
            }
            mode = clause.group(1) == null
                    ? mode.set(0111)
                    : clause.group(3).contains("X") && !stat.directory() ? Mode.UNKNOWN : apply(clause, mode);
        }
        return mode;
    }

    private static Mode apply(Matcher clause, Mode mode) {
        int classes = bits(clause.group(1), "ugoa", 0700, 0070, 0007, 0777);
        int mask = classes & bits(clause.group(3), "rwxX", 0444, 0222, 0111, 0111);
        return switch (clause.group(2)) {
            case "+" -> mode.set(mask);
            case "-" -> mode.clear(mask);
            default -> mode.clear(classes).set(mask);
        };
    }

    private static int bits(String letters, String alphabet, int... masks) {
        return letters.chars().map(letter -> masks[alphabet.indexOf(letter)]).reduce(0, (a, b) -> a | b);
    }
}
