package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.files.mounts.FileEntry;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The test of a file or of the user that makes a script exit, as in {@code [ "$(id -u)" = 0 ] || exit 1}.
 *
 * @param file the file that was tested; null for a test of the user
 */
record ExitReason(Invocation test, @Nullable FileEntry file) {
    /** Null if these commands test neither. A failed {@code test -w} is left out, since it is reported as a write. */
    static @Nullable ExitReason among(List<Invocation> asked) {
        Invocation test = Stream.concat(
                        asked.stream().filter(ExitReason::testsFile),
                        asked.stream().filter(ExitReason::testsUser))
                .findFirst()
                .orElse(null);
        if (test == null) {
            return null;
        }
        FileEntry file = test.name().equals("id") || test.operands().isEmpty()
                ? null
                : new FileQueries(test, true, false)
                        .file(test.operands().get(test.operands().size() - 1));
        return (file == null || file.present())
                        && !Lists.any(asked, other -> other.arguments().contains("-w"))
                ? new ExitReason(test, file)
                : null;
    }

    private static boolean testsFile(Invocation test) {
        return test.name().equals("mountpoint")
                || test.name().equals("stat")
                || (test.name().equals("test") && test.hasOption("Okrx"));
    }

    private static boolean testsUser(Invocation test) {
        return test.name().equals("id") || test.name().equals("whoami");
    }
}
