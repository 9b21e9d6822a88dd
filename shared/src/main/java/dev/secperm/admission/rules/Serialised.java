package dev.secperm.admission.rules;

import dev.secperm.admission.cel.Quantity;
import dev.secperm.admission.cel.Undecidable;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Position;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A workload as the API server hands it to a policy: without what its encoder leaves out, and with canonical quantities. */
final class Serialised {
    /** Fields that are no pointers in Go, so that false or 0 is the same as unset. */
    private static final Set<String> PLAIN = Set.of(
            "hostPID",
            "hostIPC",
            "hostNetwork",
            "readOnly",
            "stdin",
            "stdinOnce",
            "tty",
            "paused",
            "hostPort",
            "initialDelaySeconds",
            "minReadySeconds");

    private static final Set<String> QUANTITIES = Set.of("limits", "requests", "overhead");
    private static final Set<String> FREE_MAPS =
            Set.of("labels", "annotations", "nodeSelector", "matchLabels", "volumeAttributes");
    private static final Set<String> MAY_BE_EMPTY = Set.of("type", "service", "storageClassName");

    /** In these, {@code ${NAME}} is more likely the shell's than a placeholder. */
    private static final Set<String> SCRIPTS = Set.of("command", "args", "value", "annotations");

    private Serialised() {}

    static Mapping of(Mapping workload) {
        return (Mapping) tree("", workload);
    }

    private static Node tree(String name, Node node) {
        if (node instanceof Node.Sequence list) {
            return new Node.Sequence(Lists.map(list.items(), item -> tree(name, item)), null);
        }
        if (!(node instanceof Mapping mapping)) {
            return scalar(name, node);
        }
        Mapping seen = mapping;
        for (Map.Entry<String, Node> field : mapping.fields().entrySet()) {
            Node value = field(name, field.getKey(), field.getValue());
            seen = value == field.getValue() ? seen : seen.with(field.getKey(), value);
        }
        return seen;
    }

    private static @Nullable Node field(String holder, String name, Node value) {
        if (FREE_MAPS.contains(holder)) {
            return scalar(holder, value);
        } else if (QUANTITIES.contains(holder) || name.equals("sizeLimit")) {
            String canonical = Quantity.canonical(Nodes.display(Placeholders.resolved(value)));
            return canonical == null ? scalar(name, value) : Nodes.of(canonical);
        }
        return omitted(name, value) ? null : tree(name, value);
    }

    private static boolean omitted(String name, Node value) {
        if (value instanceof Mapping mapping) {
            return mapping.fields().isEmpty() && (FREE_MAPS.contains(name) || QUANTITIES.contains(name));
        } else if (value instanceof Node.Text text) {
            return text.value().isEmpty() && !MAY_BE_EMPTY.contains(name);
        }
        return value instanceof Node.Sequence list
                ? list.items().isEmpty()
                : PLAIN.contains(name) && List.of("false", "0").contains(Nodes.display(value));
    }

    private static Node scalar(String name, Node value) {
        if (!(value instanceof Node.Text text && text.at() instanceof Position) || SCRIPTS.contains(name)) {
            return value;
        } else if (Placeholders.unknown(text) || Placeholders.in(Placeholders.withDefaults(text.value()))) {
            return Undecidable.hiding(text, "it reads a field whose value is a placeholder");
        }
        return Placeholders.is(text)
                ? Placeholders.resolved(text)
                : Placeholders.in(text.value()) ? Nodes.of(Placeholders.withDefaults(text.value())) : text;
    }
}
