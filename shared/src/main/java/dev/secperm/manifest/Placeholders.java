package dev.secperm.manifest;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values that are filled in before a cluster sees them: the {@code ${VAR}} of Flux and envsubst, and what SOPS has encrypted. */
public final class Placeholders {
    /** Stands for a number that a placeholder hides. No id, mode or port has this value. */
    public static final long UNKNOWN_NUMBER = -2;

    private static final Pattern WITH_DEFAULT = Pattern.compile("\\$\\{\\w+:?[=-]([^${}]*)}");
    private static final Pattern WHOLE = Pattern.compile("\\$\\w+|[0-9]*\\$\\{.+}[0-9]*|ENC\\[AES256_GCM,.*]");

    private Placeholders() {}

    /** Whether this name or path holds a placeholder, as {@code app-${ENV}} does. */
    public static boolean in(String text) {
        return text.contains("${") || text.startsWith("ENC[AES256_GCM,");
    }

    /** Whether the node is nothing but a placeholder, and so may turn into a value of any type. */
    public static boolean is(@Nullable Node node) {
        return node instanceof Node.Text text
                && (text.value().indexOf('$') >= 0 || text.value().startsWith("ENC["))
                && WHOLE.matcher(text.value()).matches();
    }

    /** Whether the node is a placeholder that has no default. */
    public static boolean unknown(@Nullable Node node) {
        return node != null && is(resolved(node));
    }

    public static String withDefaults(String text) {
        return text.contains("${") ? WITH_DEFAULT.matcher(text).replaceAll("$1") : text;
    }

    /** A placeholder's default, with the type that it has once it is filled in. Any other node is returned as it is. */
    public static Node resolved(Node node) {
        return node instanceof Node.Text text && is(text)
                ? Scalars.resolve(withDefaults(text.value()), text.at())
                : node;
    }

    /** Whether the value, or any value in it, holds a placeholder. */
    public static boolean within(@Nullable Node node) {
        if (node instanceof Mapping mapping) {
            return mapping.fields().values().stream().anyMatch(Placeholders::within);
        }
        return node instanceof Node.Sequence list
                ? list.items().stream().anyMatch(Placeholders::within)
                : node instanceof Node.Text text && (in(text.value()) || is(text));
    }
}
