package dev.secperm.admission.kyverno;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import java.util.List;
import java.util.regex.Pattern;

/** Kyverno's copies of a rule on pods for the workloads that make them. It writes them by replacing text. */
final class Autogen {
    static final String ANNOTATION = "pod-policies.kyverno.io/autogen-controllers";
    static final List<Kind> CONTROLLERS =
            List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Kind.REPLICA_SET, Kind.JOB, Kind.CRON_JOB);

    private static final Pattern WHOLE = Pattern.compile("\\b(object|oldObject)\\.(spec|metadata(?!\\.namespace))");
    private static final Pattern WHEN_MUTATING =
            Pattern.compile("\\b(object|oldObject)\\.(spec|metadata(?=\\.(labels|annotations)))");

    private Autogen() {}

    /** A policy's rules for an object whose pod is at this path. */
    static Mapping copy(Mapping spec, Pointer template) {
        if (template.steps().isEmpty()) {
            return spec;
        }
        boolean mutates = spec.has("mutations");
        String replacement = "$1." + String.join(".", template.steps()) + ".$2";
        return (Mapping) Nodes.mapParts(
                spec,
                (name, part) -> mutates && name.equals("variables")
                        ? part
                        : rewritten(name, part, mutates ? WHEN_MUTATING : WHOLE, replacement));
    }

    private static Node rewritten(String name, Node node, Pattern paths, String replacement) {
        if (node instanceof Node.Text text && name.endsWith("xpression")) {
            return new Node.Text(paths.matcher(text.value()).replaceAll(replacement), text.at());
        }
        return name.equals("jsonPatch")
                ? node
                : Nodes.mapParts(node, (inner, part) -> rewritten(inner, part, paths, replacement));
    }
}
