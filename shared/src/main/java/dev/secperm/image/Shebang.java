package dev.secperm.image;

import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Set;

/** The words of a script's first line, with {@code env} taken off. There are none if it has no such line. */
public record Shebang(List<String> words, String interpreter) {
    public static final Set<String> SHELLS = Set.of("sh", "bash", "ash", "dash", "zsh", "ksh");
    private static final Set<String> LAUNCHERS = Set.of("env", "with-contenv", "dumb-init", "tini");

    public static Shebang of(String text) {
        if (!text.startsWith("#!")) {
            return new Shebang(List.of(), "");
        }
        List<String> all =
                List.of(text.substring(2).lines().findFirst().orElse("").strip().split("\\s+", -1));
        return new Shebang(
                LAUNCHERS.contains(UnixPaths.name(all.get(0)))
                        ? all.stream()
                                .skip(1)
                                .dropWhile(word -> word.startsWith("-"))
                                .toList()
                        : all,
                all.get(0));
    }

    public boolean isShell() {
        return !words.isEmpty() && SHELLS.contains(UnixPaths.name(words.get(0)));
    }
}
