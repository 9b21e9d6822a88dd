package dev.secperm.rbac;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import org.jspecify.annotations.Nullable;

/**
 * One part of an object that grants nothing.
 *
 * @param entry the name, or the entry of a rule, that is at fault
 * @param certain false if only a near miss suggests it
 * @param repaired the object as it was evidently meant, with {@code repair} saying how; null if that cannot be told
 */
public record Flaw(
        Type type,
        Object entry,
        String what,
        String why,
        @Nullable Provenance at,
        boolean certain,
        String repair,
        @Nullable Mapping repaired) {

    public enum Type {
        BINDING_TO_NOBODY,
        DANGLING_ROLE_REF,
        DEAD_RULE
    }
}
