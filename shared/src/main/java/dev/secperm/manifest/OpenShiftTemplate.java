package dev.secperm.manifest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An OpenShift Template's objects, with its parameters' values filled in. A parameter that has none stays a placeholder. */
public final class OpenShiftTemplate {
    private static final Pattern PARAMETER = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern TYPED_PARAMETER = Pattern.compile("\\$\\{\\{(\\w+)}}");
    /** A longer value is no name, path or id, and could multiply the input's size. */
    private static final int LONGEST_VALUE = 256;

    private OpenShiftTemplate() {}

    public static boolean is(Mapping object) {
        return "Template".equals(Nodes.scalar(object.get("kind")))
                && List.of("v1", "template.openshift.io/v1").contains(Nodes.display(object.get("apiVersion")));
    }

    static List<Node> objects(Mapping template) {
        Map<String, String> values = new HashMap<>();
        for (Mapping parameter : template.mappings("parameters")) {
            String value = parameter.has("value") ? Nodes.display(parameter.get("value")) : "";
            if (!value.isEmpty() && value.length() <= LONGEST_VALUE) {
                values.put(parameter.text("name", ""), value);
            }
        }
        return template.list("objects").stream()
                .map(object -> mapTexts(object, text -> filled(text, values)))
                .toList();
    }

    /** An edited object, with the parameters back in every value that it has from the template, copies included. */
    public static Node withParameters(Node edited, Mapping template) {
        Map<Provenance, Node.Text> written = new HashMap<>();
        mapTexts(template, text -> {
            written.put(text.at(), text);
            return text;
        });
        return mapTexts(edited, text -> text.at() == null ? text : written.getOrDefault(text.at(), text));
    }

    /** A typed parameter becomes a placeholder with a default, which takes the type that its field needs. */
    private static Node.Text filled(Node.Text text, Map<String, String> values) {
        Matcher typed = TYPED_PARAMETER.matcher(text.value());
        if (typed.matches()) {
            String value = values.getOrDefault(typed.group(1), "");
            return new Node.Text(
                    "${" + typed.group(1) + (value.matches("[\\w.-]+") ? ":=" + value : "") + "}", text.at());
        }
        return new Node.Text(
                PARAMETER
                        .matcher(text.value())
                        .replaceAll(
                                found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group()))),
                text.at());
    }

    private static Node mapTexts(Node node, UnaryOperator<Node.Text> change) {
        return node instanceof Node.Text text
                ? change.apply(text)
                : Nodes.mapParts(node, (name, part) -> mapTexts(part, change));
    }
}
