package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The places in an object where people write credentials. No report, diff or log shows what stands there. */
public final class Confidential {
    private static final Node MASK = Nodes.of("(not shown)");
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

    private Confidential() {}

    /** Whether the value at this path of an object, and all in it, may be a credential. */
    public static boolean at(List<String> steps) {
        return Lists.any(steps, FIELDS::contains)
                || (steps.contains("env") && steps.get(steps.size() - 1).equals("value"));
    }

    /** A path, alone or as a flag's value. Where a fix changes one, it is the path that its finding names anyway. */
    public static boolean merePath(String text) {
        return PATH.matcher(text).matches();
    }

    /** Whether a fix's change cannot be shown without text that may be a credential. A new item of a list is the fix's own. */
    public static boolean disclosedBy(Difference change) {
        return change.previous() != null
                && new Difference(change.path(), change.previous(), null)
                        .leaves()
                        .anyMatch(leaf -> at(leaf.path().steps()) && !merePath(Nodes.display(leaf.previous())));
    }

    /** A policy's change of one value, as it may be shown. */
    public static Difference masked(Difference leaf) {
        return at(leaf.path().steps())
                ? new Difference(leaf.path(), leaf.previous() == null ? null : MASK, leaf.value() == null ? null : MASK)
                : leaf;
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
