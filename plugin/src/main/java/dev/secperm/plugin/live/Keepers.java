package dev.secperm.plugin.live;

import dev.secperm.evidence.ShellWords;
import dev.secperm.fix.Keeper;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how to fix a live object in its source, since Helm, Flux or Argo CD would undo a change in the cluster. */
public final class Keepers {
    private static final String COMMAND = "`kubectl secperm fix -R -f . --pull`";

    private Keepers() {}

    /** Null if none of these tools manages the object. */
    public static @Nullable String whereToFix(Resource object, Discovery discovery) {
        Keeper keeper = Keeper.of(object);
        if (keeper == null) {
            return null;
        }
        return switch (keeper.tool()) {
            case HELM -> ofRelease(keeper, object);
            case FLUX_KUSTOMIZATION ->
                inRepository(
                        keeper,
                        find(keeper, "kustomize.toolkit.fluxcd.io", "Kustomization", discovery),
                        "Kustomization");
            case ARGO_APPLICATION ->
                inRepository(keeper, find(keeper, "argoproj.io", "Application", discovery), "Application");
            case FLUX_HELM_RELEASE -> {
                Resource release = find(keeper, "helm.toolkit.fluxcd.io", "HelmRelease", discovery);
                Keeper above = release == null ? null : Keeper.of(release);
                yield inRepository(
                        keeper,
                        above == null ? null : find(above, "kustomize.toolkit.fluxcd.io", "Kustomization", discovery),
                        "HelmRelease");
            }
        };
    }

    private static String ofRelease(Keeper release, Resource object) {
        String chart = object.labels().text("helm.sh/chart", object.labels().text("chart", ""));
        return "to fix release " + release.name() + " through its values, run `"
                + ShellWords.line(List.of(
                        "kubectl",
                        "secperm",
                        "fix",
                        "--chart",
                        "CHART",
                        "--values",
                        "FILE",
                        "--release",
                        release.name(),
                        "-n",
                        release.namespace(),
                        "--live"))
                + "`" + (chart.isEmpty() ? "" : " on chart " + chart) + "; `"
                + ShellWords.line(
                        List.of("helm", "get", "values", release.name(), "-n", release.namespace(), "-o", "yaml"))
                + "` prints the values that it has";
    }

    private static String inRepository(Keeper keeper, @Nullable Resource holder, String kind) {
        String path = Stream.of("/spec/path", "/spec/source/path", "/spec/sources/0/path")
                .map(field -> holder == null ? "" : Pointer.parse(field).textIn(holder.body()))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        return "to fix " + new ObjectRef(kind, keeper.namespace(), keeper.name()).display() + " where it is committed"
                + (path.isEmpty() ? "" : ", under " + path) + ", run " + COMMAND + " at the root of its repository";
    }

    private static @Nullable Resource find(Keeper keeper, String group, String kind, Discovery discovery) {
        List<String> versions = discovery.versions(group);
        ObjectRef ref =
                new ObjectRef(kind, keeper.namespace().isEmpty() ? "argocd" : keeper.namespace(), keeper.name());
        return versions == null || versions.isEmpty()
                ? null
                : discovery
                        .find(new Resource(ref, versions.get(0), null, Mapping.EMPTY))
                        .orNull();
    }
}
