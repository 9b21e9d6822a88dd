package dev.secperm.admission.request;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a policy objects to.
 *
 * @param path the field, by pointer into the pod
 * @param cures other settings that the policy would accept, the mildest first; empty if the pod cannot do without
 */
public record Violation(Pointer path, String text, List<Setting> cures) {
    /** A field's new value; null removes it. */
    public record Setting(Pointer path, @Nullable Node value) {}

    public static Violation of(Pointer path, String text) {
        return new Violation(path, text, List.of());
    }

    public Violation curedBy(@Nullable Object value) {
        return curedBy(path, value);
    }

    public Violation curedBy(Pointer field, @Nullable Object value) {
        return new Violation(path, text, Lists.plus(cures, new Setting(field, value == null ? null : Nodes.of(value))));
    }
}
