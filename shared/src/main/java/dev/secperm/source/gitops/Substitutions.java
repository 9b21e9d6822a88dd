package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Origins;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Flux's {@code ${VAR}}. One that the repository does not define stays a placeholder, unless it has a default. */
record Substitutions(Map<String, Node.Text> variables) implements UnaryOperator<List<Resource>> {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$(?=\\{)|\\$\\{(\\w+)(?::?[=-]([^${}]*))?}");
    private static final Set<String> ONLY_STRINGS =
            Set.of("value", "data", "stringData", "annotations", "labels", "args", "command", "name", "substitute");
    private static final String SWITCH = "kustomize.toolkit.fluxcd.io/substitute";

    @Override
    public List<Resource> apply(List<Resource> objects) {
        return Lists.map(objects, object -> {
            boolean disabled = Stream.of("labels", "annotations")
                    .anyMatch(part -> Pointer.of("metadata", part, SWITCH)
                            .textIn(object.body())
                            .equals("disabled"));
            if (disabled || !Placeholders.within(object.body())) {
                return object;
            }
            Mapping body = (Mapping) filled(object.body(), false);
            Resource named = Resource.of(
                    body, object.apiVersion(), object.ref().kind(), object.ref().namespace());
            return new Resource(named.ref(), object.apiVersion(), object.kind(), body, object.namespaceAssumed());
        });
    }

    /** Flux fills in the YAML text, so a value that is a number becomes one. */
    private Node filled(Node node, boolean string) {
        if (!(node instanceof Node.Text text) || !text.value().contains("${")) {
            return Nodes.mapParts(node, (name, part) -> filled(part, string || ONLY_STRINGS.contains(name)));
        }
        String value = VARIABLE.matcher(text.value()).replaceAll(match -> Matcher.quoteReplacement(valueOf(match)));
        Node typed = string || value.isEmpty() ? new Node.Text(value, text.at()) : Nodes.plain(value, text.at());
        Matcher whole = VARIABLE.matcher(text.value());
        Node.Text definition = whole.matches() ? variables.get(whole.group(1)) : null;
        return definition == null ? typed : Origins.tie(typed, definition);
    }

    private String valueOf(MatchResult match) {
        if (match.group(1) == null) {
            return "$";
        }
        Node.Text value = variables.get(match.group(1));
        if (value == null || (value.value().isEmpty() && match.group(2) != null)) {
            return Objects.requireNonNullElse(match.group(2), match.group());
        }
        return value.value().replace("\n", "");
    }
}
