package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the risks that come from whoever manages an object: a tool that would revert a patch, or Knative refusing a field. */
final class Reconciler {
    private Reconciler() {}

    /** A change to an object from a file goes to where that object is kept, and so is never reverted. */
    static Fix addRisk(Fix fix) {
        String warning = fix.before().file().isEmpty() ? warning(fix.before()) : null;
        Fix warned = warning == null ? fix : fix.withRisk(warning);
        return Kind.groupOf(fix.before().apiVersion()).equals("serving.knative.dev")
                        && Lists.any(fix.changes(), Reconciler::gatedByKnative)
                ? warned.withRisk(
                        "Knative refuses a pod's securityContext or an init container unless its config-features allow them")
                : warned;
    }

    private static boolean gatedByKnative(Difference change) {
        List<String> steps = change.path().steps();
        return change.value() != null
                && (steps.contains("initContainers")
                        || (steps.contains("securityContext") && !steps.contains("containers")));
    }

    /** A sentence that says where a change belongs; null if nobody manages the object. */
    private static @Nullable String warning(Resource object) {
        ObjectRef owner = object.controller();
        Keeper keeper = Keeper.of(object);
        String where = owner != null
                ? "its operator: make it in " + owner.display()
                : keeper == null ? null : keeper.whereChangesBelong();
        return where == null ? null : "a change in the cluster would be reverted by " + where;
    }
}
