package dev.secperm.admission.policy;

import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The defaults that a pod is to get, what they break, and those that are left out to spare a file. */
final class DefaultingPlan {
    private final Resource pod;
    private final Breakage breakage;
    private final Map<IdField, IdentityPolicy> defaults = new EnumMap<>(IdField.class);
    private final Map<IdField, String> skipped = new EnumMap<>(IdField.class);
    private final Map<Set<IdField>, Resource> filled = new HashMap<>();

    /** Defaults are judged together, since an fsGroup may cure what a new uid breaks. */
    DefaultingPlan(Resource pod, List<IdentityPolicy> policies, Breakage breakage) {
        this.pod = pod;
        this.breakage = breakage;
        for (IdField field : IdField.values()) {
            for (IdentityPolicy policy : policies) {
                if (policy.mutates() && policy.denies() && field.fill(pod.body(), policy.rules()) != pod.body()) {
                    defaults.put(field, policy);
                    break;
                }
            }
        }
        for (IdField field = culprit(IdentityPolicy.OnBreakage.SKIP);
                field != null;
                field = culprit(IdentityPolicy.OnBreakage.SKIP)) {
            skipped.put(
                    field,
                    policyOf(field).ref().display() + " left " + field.label() + " unset, since with it "
                            + caused(field).get(0));
            defaults.remove(field);
        }
    }

    Set<IdField> fields() {
        return defaults.keySet();
    }

    IdentityPolicy policyOf(IdField field) {
        return Objects.requireNonNull(defaults.get(field));
    }

    /** Each field that stays unset, with the reason as a sentence. */
    Map<IdField, String> skipped() {
        return skipped;
    }

    /** The last default that breaks a file and whose policy has this {@code onBreakage}; null if there is none. */
    @Nullable
    IdField culprit(IdentityPolicy.OnBreakage reaction) {
        List<IdField> culprits = Lists.filter(
                List.copyOf(fields()),
                field -> policyOf(field).onBreakage() == reaction
                        && (reaction != IdentityPolicy.OnBreakage.SKIP || field.extraGroup())
                        && !caused(field).isEmpty());
        return culprits.isEmpty() ? null : culprits.get(culprits.size() - 1);
    }

    /**
     * The findings that this default causes: the pod has them with all the defaults, but neither without this one nor as it
     * was sent.
     */
    List<String> caused(IdField field) {
        Set<IdField> others = new HashSet<>(fields());
        others.remove(field);
        try {
            return breakage.caused(with(fields()), List.of(with(Set.of()), with(others)));
        } catch (Budget.Spent e) {
            // Size must be no way around a policy: Deny refuses, and Skip waives nothing.
            return policyOf(field).onBreakage() == IdentityPolicy.OnBreakage.DENY
                    ? List.of("files may break, and the pod is too large for them to be judged")
                    : List.of();
        }
    }

    private Resource with(Set<IdField> fields) {
        return filled.computeIfAbsent(Set.copyOf(fields), key -> {
            Mapping body = pod.body();
            for (IdField field : new TreeSet<>(fields)) {
                body = (Mapping) Nodes.stamp(
                        body,
                        field.fill(body, policyOf(field).rules()),
                        policyOf(field).attribution(field));
            }
            return pod.withBody(body);
        });
    }
}
