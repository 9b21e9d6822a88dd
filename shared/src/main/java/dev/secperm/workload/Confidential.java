package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The places in an object where people write credentials. No report, diff or log shows what stands there. */
public final class Confidential {
    private static final Node MASK = Nodes.of("(not shown)");
    private static final int SHORTEST_CREDENTIAL = 4;
    private static final Set<String> FIELDS = Set.of(
            "command",
            "args",
            "httpHeaders",
            "volumeAttributes",
            "options",
            "mountOptions",
            "parameters",
            "kubectl.kubernetes.io/last-applied-configuration");
    private static final Pattern PATH = Pattern.compile("(--?[a-zA-Z][\\w.-]*=)?/[\\w./-]*");

    /** Keys of a chart's values, or of an unknown kind, whose values are no credentials. */
    private static final Pattern HARMLESS_KEY = Pattern.compile(
            "(?i)apiVersion|kind|group|name|namespace|version|tag|repository|registry|image|chart|interval|timeout|type|op"
                    + "|path|(mount|sub)Path|(secret|claim|release|storageClass|serviceAccount)Name|existing(Secret|Claim)|storageClass"
                    + "|name(Prefix|Suffix|Override)|fullnameOverride|targetNamespace|targetRevision|project|drop|add|medium|size(Limit)?"
                    + "|cpu|memory|storage|\\w*(Policy|Mode|Modes)|resources|bases|components|patchesStrategicMerge|valueFiles|\\$patch");

    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)pass|pwd|secret|token|key|pin|auth|cred|salt|seed|code");

    private Confidential() {}

    /** For a tree of unknown meaning, such as a chart's values: whether the scalar at this path may be shown. */
    public static boolean harmlessValue(List<String> steps, String value) {
        List<String> keys = Lists.filter(steps, step -> !step.matches("[0-9]+"));
        String key = keys.isEmpty() ? "" : keys.get(keys.size() - 1);
        if (value.matches("|~|null|true|false")) {
            return true;
        } else if (Lists.any(steps, FIELDS::contains)
                || (key.equals("value") && (keys.size() > 1 || !value.matches("[0-9]{1,5}")))) {
            return false;
        }
        return value.matches("[0-9]{1,10}|0o[0-7]+")
                ? HARMLESS_KEY.matcher(key).matches()
                        || !SECRET_KEY.matcher(key).find()
                : HARMLESS_KEY.matcher(key).matches() && !value.matches("(?s).*[@?\\s].*");
    }

    /** Whether free text has a word or an address that goes with a credential. */
    public static boolean hintsAtCredential(String text) {
        return SECRET_KEY.matcher(text).find() || text.contains("@") || text.contains("value");
    }

    /** The values in {@code a=1,b=2}, as {@code --set} takes them, that may be credentials. */
    public static List<String> inAssignments(String text) {
        return Stream.of(text.split(",(?=[\\w.\\[\\]-]+=)", -1))
                .map(assignment -> assignment.split("=", 2))
                .filter(parts ->
                        parts.length == 2 && !harmlessValue(List.of(parts[0].split("[.\\[\\]]+", 0)), parts[1]))
                .map(parts -> parts[1])
                .toList();
    }

    /** Whether the value at this path of an object, and all in it, may be a credential. */
    public static boolean at(List<String> steps) {
        return Lists.any(steps, FIELDS::contains)
                || (steps.contains("env") && steps.get(steps.size() - 1).equals("value"));
    }

    /** A path, alone or as a flag's value. Where a fix changes one, it is the path that its finding names anyway. */
    public static boolean merePath(String text) {
        return PATH.matcher(text).matches();
    }

    /**
     * Whether showing a fix's change would show text that may be a credential. What the fix adds is its own text, and
     * safe to show.
     */
    public static boolean disclosedBy(Difference change) {
        return change.previous() != null
                && new Difference(change.path(), change.previous(), null)
                        .leaves()
                        .anyMatch(leaf -> at(leaf.path().steps()) && !merePath(Nodes.display(leaf.previous())));
    }

    /**
     * Masks the words that a policy's message quotes from the object's confidential fields. Words that the policy's
     * own text holds stay.
     */
    public static String scrubbed(String message, Mapping object, String policy) {
        Set<String> words = new TreeSet<>(
                Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        Nodes.walk(object, Pointer.ROOT, (path, node) -> {
            if (node instanceof Node.Text text && !path.steps().isEmpty() && at(path.steps())) {
                words.add(text.value());
                words.addAll(List.of(text.value().split("[\\s=:,;\"'@]+", -1)));
            }
        });
        Pods.containers(object).forEach(container -> words.remove(container.name()));
        String scrubbed = message;
        for (String word : words) {
            if (word.length() >= SHORTEST_CREDENTIAL
                    && scrubbed.contains(word)
                    && !merePath(word)
                    && !policy.contains(word)) {
                scrubbed = scrubbed.replaceAll("(?<![\\w-])" + Pattern.quote(word) + "(?![\\w-])", Nodes.display(MASK));
            }
        }
        return scrubbed;
    }

    /** A policy's change of one value, as it may be shown. */
    public static Difference masked(Difference leaf) {
        List<String> steps = leaf.path().steps();
        // An annotation is free text, and a policy may replace it just because it holds a credential.
        boolean oldHidden = leaf.previous() != null && (at(steps) || steps.contains("annotations"));
        return new Difference(
                leaf.path(),
                oldHidden ? MASK : leaf.previous(),
                leaf.value() != null && at(steps) ? MASK : leaf.value());
    }

    /** A value after a space, for a sentence. Empty if it, or anything that it could hold, may be a credential. */
    public static String quoted(Pointer path, Node value) {
        return new Difference(path, null, value)
                        .leaves()
                        .anyMatch(leaf -> at(leaf.path().steps()))
                ? ""
                : " " + Nodes.display(value);
    }
}
