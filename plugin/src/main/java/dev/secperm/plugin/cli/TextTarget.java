package dev.secperm.plugin.cli;

import dev.secperm.crash.PastedText;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Targets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to look at where the user names nothing but an error. */
final class TextTarget {
    private TextTarget() {}

    /** The workspace of the pod or account that the text names; null if it names none, or no cluster has it. */
    static @Nullable Workspace lookUp(InputFlags input, ConnectionFlags connection, Host host) {
        ObjectRef named = named(input.pasted);
        if (named == null || !input.given.isEmpty()) {
            return null;
        }
        try {
            Targets targets = Targets.parse(List.of(named.kind(), named.name()), null, false);
            Workspace workspace = new Workspace(input, targets, connection.in(named.namespace()), true, host);
            if (!workspace.input().subjects().isEmpty()) {
                return workspace;
            }
            workspace.close();
            host.tell("note", "the cluster has no " + named.display());
        } catch (Failure e) {
            host.tell("note", named.display() + " was not looked up: " + e.getMessage());
        }
        return null;
    }

    /** The one command that would find the cause. */
    static String next(String command, PastedText text, ErrorFlags error) {
        ObjectRef named = named(text);
        List<String> target = named != null
                ? Lists.join(
                        List.of(named.kind().toLowerCase(Locale.ROOT) + "/" + named.name()),
                        named.namespace().isEmpty() ? List.of() : List.of("-n", named.namespace()))
                : text.user() != null ? List.of("apply", "-f", "FILE", "--live") : List.of("-f", "FILE");
        return ShellWords.line(Stream.of(List.of("kubectl", "secperm", command), target, error.context())
                .flatMap(List::stream)
                .toList());
    }

    private static @Nullable ObjectRef named(PastedText text) {
        return text.messages().isEmpty() ? null : text.pod() != null ? text.pod() : text.account();
    }
}
