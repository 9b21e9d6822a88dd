package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whoever keeps a live object in a state of their own, and so would undo a patch. */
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
        Mapping labels = object.labels();
        String argo = Objects.requireNonNullElse(
                        object.annotation("argocd.argoproj.io/tracking-id"),
                        labels.text("argocd.argoproj.io/instance", ""))
                .replaceFirst(":.*", "");
        ObjectRef owner = object.controller();
        String release = object.annotation("meta.helm.sh/release-name");
        String where;
        if (owner != null) {
            where = "its operator: make it in " + owner.display();
        } else if (labels.has("helm.toolkit.fluxcd.io/name")) {
            where = "Flux: make it in the values or postRenderers of HelmRelease "
                    + labels.text("helm.toolkit.fluxcd.io/name");
        } else if (labels.has("kustomize.toolkit.fluxcd.io/name")) {
            where = "Flux: make it in the source of Kustomization " + labels.text("kustomize.toolkit.fluxcd.io/name");
        } else if (!argo.isEmpty()) {
            where = "Argo CD: make it in the source of Application " + argo;
        } else {
            where = release == null
                    ? null
                    : "Helm's next upgrade: make it in the chart or values of release " + release
                            + ", or use the post-renderer";
        }
        return where == null ? null : "a change in the cluster would be reverted by " + where;
    }
}
