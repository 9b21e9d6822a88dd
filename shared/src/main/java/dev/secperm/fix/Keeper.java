package dev.secperm.fix;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tool that keeps a live object as its own source has it, and so would undo a patch. */
public record Keeper(Tool tool, String namespace, String name) {
    public enum Tool {
        FLUX_HELM_RELEASE,
        FLUX_KUSTOMIZATION,
        ARGO_APPLICATION,
        HELM
    }

    /** Null if none does. The namespace is empty if the object does not say. */
    public static @Nullable Keeper of(Resource object) {
        Mapping labels = object.labels();
        for (Tool tool : List.of(Tool.FLUX_HELM_RELEASE, Tool.FLUX_KUSTOMIZATION)) {
            String prefix = (tool == Tool.FLUX_HELM_RELEASE ? "helm" : "kustomize") + ".toolkit.fluxcd.io/";
            if (labels.has(prefix + "name")) {
                return new Keeper(tool, labels.text(prefix + "namespace", ""), labels.text(prefix + "name", ""));
            }
        }
        String argo = Objects.requireNonNullElse(
                        object.annotation("argocd.argoproj.io/tracking-id"),
                        labels.text("argocd.argoproj.io/instance", ""))
                .replaceFirst(":.*", "");
        if (!argo.isEmpty()) {
            // An Application outside Argo CD's own namespace is tracked as NAMESPACE_NAME.
            int split = argo.indexOf('_');
            return new Keeper(Tool.ARGO_APPLICATION, argo.substring(0, Math.max(split, 0)), argo.substring(split + 1));
        }
        String release = object.annotation("meta.helm.sh/release-name");
        return release == null
                ? null
                : new Keeper(
                        Tool.HELM,
                        Objects.requireNonNullElse(
                                object.annotation("meta.helm.sh/release-namespace"),
                                object.ref().namespace()),
                        release);
    }

    /** The end of a sentence that starts "it would be reverted by". */
    String whereChangesBelong() {
        return switch (tool) {
            case FLUX_HELM_RELEASE -> "Flux: make it in the values or postRenderers of HelmRelease " + name;
            case FLUX_KUSTOMIZATION -> "Flux: make it in the source of Kustomization " + name;
            case ARGO_APPLICATION -> "Argo CD: make it in the source of Application " + name;
            case HELM ->
                "Helm's next upgrade: make it in the chart or values of release " + name + ", or use the post-renderer";
        };
    }
}
