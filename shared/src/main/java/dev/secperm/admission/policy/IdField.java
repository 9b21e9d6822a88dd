package dev.secperm.admission.policy;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.workload.Pods;
import java.util.function.Function;

/** The fields that an IdentityPolicy governs, in the order in which they are defaulted. */
enum IdField {
    USER("runAsUser", IdRules::user),
    GROUP("runAsGroup", IdRules::group),
    SUPPLEMENTAL_GROUPS("supplementalGroups", IdRules::supplementalGroups),
    FS_GROUP("fsGroup", IdRules::fsGroup);

    private final String label;
    private final Function<IdRules, IdRule> rule;

    IdField(String label, Function<IdRules, IdRule> rule) {
        this.label = label;
        this.rule = rule;
    }

    String label() {
        return label;
    }

    boolean concerns(Violation violation) {
        return violation.path().last().equals(label);
    }

    /**
     * Only such a default may be skipped to spare a file. Without its user or group, a pod would run as its image says, even
     * as root.
     */
    boolean extraGroup() {
        return this == FS_GROUP || this == SUPPLEMENTAL_GROUPS;
    }

    /** Defaults go on the pod, where later ephemeral containers inherit them. The same pod if nothing is to be filled. */
    Mapping fill(Mapping pod, IdRules rules) {
        IdRule own = rule.apply(rules);
        if (own.is(IdRule.Strategy.RUN_AS_ANY)) {
            return pod;
        } else if (extraGroup()) {
            return own.fill(pod, Pods.CONTEXT.child(label));
        }
        Mapping filled = pod;
        for (Pods.Slot container : Pods.containers(pod)) {
            if (container.deciding(label, filled).in(filled) != null) {
                continue;
            }
            if (own.is(IdRule.Strategy.MUST_RUN_AS_NON_ROOT)
                    && container.deciding("runAsNonRoot", filled).in(filled) == null) {
                filled = Pods.CONTEXT.child("runAsNonRoot").set(filled, Nodes.of(true));
            }
            // containerd refuses a pod-level group that has no user beside it.
            boolean onPod = this == USER || Pods.context(filled).has("runAsUser");
            filled = own.fill(filled, onPod ? Pods.CONTEXT.child(label) : container.field(label));
        }
        return filled;
    }
}
