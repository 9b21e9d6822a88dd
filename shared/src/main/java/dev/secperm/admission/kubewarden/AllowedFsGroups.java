package dev.secperm.admission.kubewarden;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.IdRules;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.webhook.Answer;
import dev.secperm.workload.Pods;

/** allowed-fsgroups-psp 1.0. When it defaults fsGroup, it throws the rest of the pod's security context away. */
record AllowedFsGroups(IdRule rule) implements PolicyModule {
    @Override
    public boolean judges(Kind kind) {
        return kind == Kind.POD;
    }

    @Override
    public Answer judge(Mapping pod) {
        Long id = rule.defaultId();
        if (id != null && IdRules.FS_GROUP.in(pod) == null) {
            return new Answer(Pods.CONTEXT.set(pod, Nodes.mapping("fsGroup", id)), null);
        }
        return new Answer(pod, rule.check(pod, IdRules.FS_GROUP));
    }
}
