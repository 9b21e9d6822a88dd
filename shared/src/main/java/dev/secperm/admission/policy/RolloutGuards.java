package dev.secperm.admission.policy;

import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Changes that are held back whatever a rule says, because they would stop a rollout. */
final class RolloutGuards {
    private static final Set<String> VALID_ON_WINDOWS = Set.of("runAsNonRoot", "windowsOptions");

    private RolloutGuards() {}

    /** Why the object must not be changed so; null if it may be. */
    static @Nullable String reason(Resource object, Mapping before, Mapping after) {
        Kind kind = object.kind();
        if (before == after || kind == null || !kind.runsPods()) {
            return null;
        }
        Mapping pod = Pods.templatePath(kind).mappingIn(before);
        Mapping changed = Pods.templatePath(kind).mappingIn(after);
        if (kind == Kind.REPLICA_SET && ofDeployment(object) && !Nodes.same(pod, changed)) {
            return "a Deployment keeps making ReplicaSets until one has its template; match Pods or Deployments";
        }
        boolean invalid = Pods.windows(pod)
                && Difference.between(pod, changed).stream()
                        .flatMap(Difference::leaves)
                        .anyMatch(RolloutGuards::setsLinuxField);
        return invalid ? "a Windows pod cannot have this part of a securityContext" : null;
    }

    private static boolean ofDeployment(Resource object) {
        ObjectRef owner = object.controller();
        return owner != null && owner.kind().equals(Kind.DEPLOYMENT.title());
    }

    private static boolean setsLinuxField(Difference leaf) {
        List<String> steps = leaf.path().steps();
        int field = steps.indexOf("securityContext") + 1;
        return leaf.value() != null
                && field > 0
                && field < steps.size()
                && !VALID_ON_WINDOWS.contains(steps.get(field));
    }
}
