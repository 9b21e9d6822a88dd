package dev.secperm.apply;

import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A tool that applies manifests. The version is null for its newest. {@code force} is the field of a Flux Kustomization. */
public record Applier(Tool tool, @Nullable String version, boolean force) {
    private static final String FLUX = "kustomize.toolkit.fluxcd.io/";
    private static final List<String> HELM_ORDER = List.of(
            ("PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass "
                            + "PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod ReplicationController ReplicaSet Deployment "
                            + "HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService")
                    .split(" ", -1));
    private static final List<String> FLUX_ORDER = List.of(
            ("CustomResourceDefinition Namespace ClusterRole ClusterRoleBinding ResourceQuota ServiceAccount Role RoleBinding ConfigMap Secret Service "
                            + "LimitRange Deployment StatefulSet CronJob PodDisruptionBudget")
                    .split(" ", -1));

    public enum Tool {
        KUBECTL,
        SERVER_DRY_RUN,
        FLUX,
        HELM,
        ARGOCD
    }

    /** Reads {@code flux} or {@code flux@1.6}; null for anything else. */
    public static @Nullable Applier parse(String text) {
        Matcher form = Pattern.compile(
                        "(kubectl|server-dry-run|flux|helm|argocd)(?:@v?([0-9]{1,3}(?:\\.[0-9]{1,3}){0,2}))?")
                .matcher(text);
        return form.matches()
                ? new Applier(
                        Tool.valueOf(form.group(1).toUpperCase(Locale.ROOT).replace('-', '_')), form.group(2), false)
                : null;
    }

    /** Whether each stage is tried as a whole before any of it is stored. */
    public boolean dryRunsFirst() {
        return tool == Tool.FLUX || tool == Tool.SERVER_DRY_RUN;
    }

    boolean serverSide(Resource object) {
        return dryRunsFirst() || (tool == Tool.HELM && !before("4")) || syncOption(object, "ServerSideApply=true");
    }

    /** Whether Argo CD runs {@code auth reconcile} on it first. Under server-side apply its later releases do not. */
    boolean reconciles(Resource object) {
        boolean skips = serverSide(object) && !(before("3.3.13") || (!before("3.4.0") && before("3.4.5")));
        return tool == Tool.ARGOCD && Kind.groupOf(object.apiVersion()).equals(Kind.ROLE.group()) && !skips;
    }

    /** Whether it deletes and creates again an object that the server will not change. */
    boolean recreates(Resource object) {
        return reconciles(object)
                || (tool == Tool.FLUX && (force || marked(object, FLUX + "force", "enabled")))
                || syncOption(object, "Force=true");
    }

    boolean leavesExisting(Resource object) {
        return tool == Tool.FLUX && marked(object, FLUX + "ssa", "IfNotPresent");
    }

    /** Helm waits for such a hook to end. */
    boolean watches(Resource object) {
        return tool == Tool.HELM && hook(object) && (object.kind() == Kind.JOB || object.kind() == Kind.POD);
    }

    /** Whether a hook's earlier object is deleted before it is created, as it is unless a policy is named. */
    boolean deletesFirst(Resource object) {
        String policy = deletePolicy(object);
        return hook(object) && (policy.isEmpty() || policy.contains("beforehookcreation"));
    }

    boolean deletesAfter(Resource object) {
        return hook(object) && deletePolicy(object).contains("hooksucceeded");
    }

    private String deletePolicy(Resource object) {
        return (Objects.toString(object.annotation("helm.sh/hook-delete-policy"), "")
                        + (tool == Tool.ARGOCD
                                ? Objects.toString(object.annotation("argocd.argoproj.io/hook-delete-policy"), "")
                                : ""))
                .toLowerCase(Locale.ROOT)
                .replace("-", "");
    }

    private boolean syncOption(Resource object, String option) {
        return tool == Tool.ARGOCD
                && Objects.toString(object.annotation("argocd.argoproj.io/sync-options"), "")
                        .contains(option);
    }

    private static boolean marked(Resource object, String name, String value) {
        return value.equalsIgnoreCase(object.annotation(name))
                || value.equalsIgnoreCase(object.labels().text(name));
    }

    /** The objects in their stages and their order. A hook that no install or sync runs is left out. */
    List<List<Resource>> stages(List<Resource> objects) {
        Comparator<Resource> byName = Comparator.comparing(
                        (Resource object) -> object.ref().namespace())
                .thenComparing(object -> object.ref().name());
        return switch (tool) {
            case KUBECTL, SERVER_DRY_RUN -> List.of(objects);
            case FLUX ->
                List.copyOf(objects.stream()
                        .filter(object -> !marked(object, FLUX + "ssa", "Ignore")
                                && !marked(object, FLUX + "reconcile", "disabled"))
                        .sorted(byKind(FLUX_ORDER).thenComparing(byName))
                        .collect(Collectors.groupingBy(this::fluxStage, TreeMap::new, Collectors.toList()))
                        .values());
            case HELM, ARGOCD ->
                List.of(objects.stream()
                        .filter(object -> phase(object) != null)
                        .sorted(Comparator.comparing((Resource object) -> Objects.requireNonNull(phase(object)))
                                .thenComparingLong(this::wave)
                                .thenComparing(object -> tool == Tool.HELM && hook(object)
                                        ? object.ref().name()
                                        : "")
                                .thenComparing(byKind(HELM_ORDER))
                                .thenComparing(object ->
                                        tool == Tool.HELM ? "" : object.ref().name()))
                        .toList());
        };
    }

    boolean hook(Resource object) {
        return (tool == Tool.HELM || tool == Tool.ARGOCD) && !hooks(object).isEmpty();
    }

    private int fluxStage(Resource object) {
        String kind = object.ref().kind();
        boolean first = kind.equals("CustomResourceDefinition")
                || kind.equals("Namespace")
                || (kind.equals("ClusterRole") && !before("1.7"));
        return first ? 0 : kind.endsWith("Class") ? 1 : 2;
    }

    private @Nullable Integer phase(Resource object) {
        String hooks = hooks(object);
        if (hooks.matches(".*(pre-install|pre-upgrade|PreSync).*")) {
            return -1;
        }
        return hooks.matches(".*(post-install|post-upgrade|PostSync).*")
                ? Integer.valueOf(1)
                : hooks.isEmpty() || hooks.equals("Sync") ? Integer.valueOf(0) : null;
    }

    private long wave(Resource object) {
        String wave = tool == Tool.ARGOCD ? object.annotation("argocd.argoproj.io/sync-wave") : null;
        String text = Objects.toString(
                        wave == null && object.annotation("helm.sh/hook") != null
                                ? object.annotation("helm.sh/hook-weight")
                                : wave,
                        "")
                .strip();
        return text.matches("[-+]?[0-9]{1,9}") ? Long.parseLong(text) : 0;
    }

    /** Argo CD's own annotation outranks Helm's. */
    private String hooks(Resource object) {
        String own = tool == Tool.ARGOCD ? object.annotation("argocd.argoproj.io/hook") : null;
        return own != null ? own : Objects.toString(object.annotation("helm.sh/hook"), "");
    }

    /** Flux 2.N has kustomize-controller 1.N, and either number may be given. */
    private boolean before(String other) {
        return version != null
                && new ImageName("", "", tool == Tool.FLUX ? version.replaceFirst("^2\\.", "1.") : version, "")
                                .atLeast(other)
                        == Truth.NO;
    }

    private static Comparator<Resource> byKind(List<String> order) {
        return Comparator.comparing(
                        (Resource object) -> order.contains(object.ref().kind())
                                ? order.indexOf(object.ref().kind())
                                : order.size())
                .thenComparing(object -> object.ref().kind());
    }

    @Override
    public String toString() {
        return tool.name().toLowerCase(Locale.ROOT).replace('_', '-') + (version == null ? "" : "@" + version);
    }
}
