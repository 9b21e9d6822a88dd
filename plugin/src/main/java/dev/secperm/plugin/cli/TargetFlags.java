package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.live.Targets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Objects in a cluster, named in kubectl's ways. */
final class TargetFlags {
    @Parameters(paramLabel = "TARGET", hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Take the objects with these labels.")
    @Nullable
    String selector;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look in every namespace.")
    boolean allNamespaces;

    boolean apply() {
        return words.equals(List.of("apply"));
    }

    /** Null if files are judged instead. */
    @Nullable
    Targets parse(String command, InputFlags input) {
        if (apply()) {
            input.requireFiles(command + " apply");
            return null;
        } else if (words.isEmpty() != input.any()) {
            throw Failure.usage(
                    words.isEmpty()
                            ? "say what to " + command + ", as in `kubectl secperm " + command
                                    + " pod NAME` or `kubectl secperm " + command + " -f FILE`"
                            : "give either -f or a TYPE and NAME; each further file needs its own -f");
        } else if (words.isEmpty() && (selector != null || allNamespaces)) {
            throw Failure.usage("-l and -A are for objects in a cluster, not for -f");
        }
        return words.isEmpty() ? null : Targets.parse(words, selector, allNamespaces);
    }
}
