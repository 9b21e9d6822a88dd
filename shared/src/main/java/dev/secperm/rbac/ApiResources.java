package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in resources that rules name most, with the group that serves each. */
public final class ApiResources {
    private static final Map<String, String> GROUPS = Map.of(
            "",
                    "pods services endpoints secrets configmaps serviceaccounts persistentvolumeclaims persistentvolumes namespaces nodes replicationcontrollers resourcequotas limitranges",
            "apps", "deployments replicasets statefulsets daemonsets controllerrevisions",
            "batch", "jobs cronjobs",
            "coordination.k8s.io", "leases",
            "networking.k8s.io", "ingresses ingressclasses networkpolicies",
            "rbac.authorization.k8s.io", "roles rolebindings clusterroles clusterrolebindings",
            "storage.k8s.io", "storageclasses csidrivers csinodes volumeattachments",
            "autoscaling", "horizontalpodautoscalers",
            "policy", "poddisruptionbudgets podsecuritypolicies",
            "security.openshift.io", "securitycontextconstraints");
    private static final Map<String, String> GROUP_OF = GROUPS.entrySet().stream()
            .flatMap(group ->
                    Stream.of(group.getValue().split(" ", -1)).map(resource -> Map.entry(resource, group.getKey())))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** The usual cluster-scoped resources that {@link Kind} does not list, as {@code RESOURCE.GROUP}. */
    private static final Set<String> CLUSTER_SCOPED = Set.of(
            "apiservices.apiregistration.k8s.io",
            "certificatesigningrequests.certificates.k8s.io",
            "componentstatuses.",
            "csinodes.storage.k8s.io",
            "customresourcedefinitions.apiextensions.k8s.io",
            "groups.",
            "ingressclasses.networking.k8s.io",
            "nodes.config.openshift.io",
            "nodes.metrics.k8s.io",
            "priorityclasses.scheduling.k8s.io",
            "runtimeclasses.node.k8s.io",
            "subjectaccessreviews.authorization.k8s.io",
            "tokenreviews.authentication.k8s.io",
            "users.",
            "volumeattachments.storage.k8s.io");

    /** The usual namespaced resources that neither {@link Kind} nor the table of groups lists. */
    private static final Set<String> NAMESPACED = Set.of(
            "bindings.",
            "csistoragecapacities.storage.k8s.io",
            "endpointslices.discovery.k8s.io",
            "events.events.k8s.io",
            "localsubjectaccessreviews.authorization.k8s.io",
            "pods.metrics.k8s.io",
            "podtemplates.");

    private static final Query DEFINITIONS = Query.others("apiextensions.k8s.io", "CustomResourceDefinition");

    /** The use of an SCC, and a RoleBinding to a ClusterRole, are authorized in the namespace where they happen. */
    private static final Set<String> ASKED_IN_A_NAMESPACE = Set.of("use", "bind");

    private ApiResources() {}

    /** Null for a resource that is not in the table. */
    public static @Nullable String groupOf(String resource) {
        return GROUP_OF.get(resource);
    }

    /** Whether no custom resource can be in this API group. A custom group always has a dot in its name. */
    public static boolean builtIn(String group) {
        return GROUPS.containsKey(group) || group.contains("/") || !(group.contains(".") || group.equals("*"));
    }

    /** Reads {@code VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]} or {@code VERB /URL}; null if it is neither. */
    public static @Nullable Permission parse(String text) {
        String[] words = text.strip().split("\\s+", -1);
        if (words.length < 2 || words.length > 3) {
            return null;
        } else if (words[1].startsWith("/")) {
            return new Permission(words[0], "", words[1], "");
        }
        String[] path = words[1].split("/", 2);
        String[] parts = path[0].split("\\.", 2);
        Kind kind = Kind.named(path[0]);
        String group = kind != null ? kind.group() : parts.length == 2 ? parts[1] : usualGroup(parts[0]);
        return new Permission(
                words[0],
                group,
                (kind == null ? parts[0] : kind.plural()) + (path.length == 2 ? "/" + path[1] : ""),
                words.length == 3 ? words[2] : "");
    }

    /** The resource as the user named it, if the tables do not know it; else null. */
    public static @Nullable String unlisted(Permission permission) {
        String resource = permission.resource().replaceFirst("/.*", "");
        return permission.url() || resource.equals("*") || byTables(resource, permission.group()) != Truth.UNKNOWN
                ? null
                : resource + (permission.group().isEmpty() ? "" : "." + permission.group());
    }

    /** As kubectl does, this takes a custom resource by its singular or short name too, and without its group. */
    public static Permission resolve(Permission asked, Snapshot snapshot) {
        String[] path = asked.resource().split("/", 2);
        return (unlisted(asked) == null ? List.<Resource>of() : definitions(snapshot))
                .stream()
                        .map(Resource::spec)
                        .filter(spec -> asked.group().isEmpty() || asked.group().equals(spec.text("group")))
                        .filter(spec -> Lists.any(namesOf(spec.mapping("names")), path[0]::equalsIgnoreCase))
                        .findFirst()
                        .map(spec -> new Permission(
                                asked.verb(),
                                spec.text("group", ""),
                                spec.mapping("names").text("plural", "") + (path.length == 2 ? "/" + path[1] : ""),
                                asked.name()))
                        .orElse(asked);
    }

    private static List<String> namesOf(Mapping names) {
        return Lists.join(
                Lists.map(List.of("plural", "singular", "kind"), field -> names.text(field, "")),
                names.texts("shortNames"));
    }

    private static List<Resource> definitions(Snapshot snapshot) {
        return snapshot.known(DEFINITIONS.kind(), DEFINITIONS.namespace());
    }

    private static String usualGroup(String resource) {
        return Objects.requireNonNullElseGet(
                groupOf(resource),
                () -> Stream.concat(CLUSTER_SCOPED.stream(), NAMESPACED.stream())
                        .filter(name -> name.startsWith(resource + "."))
                        .map(name -> name.substring(resource.length() + 1))
                        .findAny()
                        .orElse(""));
    }

    /** Whether only a ClusterRoleBinding can grant the permission. Unknown if neither the tables nor a known CRD tell. */
    public static Truth clusterScoped(Permission permission, Snapshot snapshot) {
        String resource = permission.resource().replaceFirst("/.*", "");
        if (permission.url() || resource.equals("*") || ASKED_IN_A_NAMESPACE.contains(permission.verb())) {
            return Truth.of(permission.url());
        }
        String name = resource + "." + permission.group();
        return definitions(snapshot).stream()
                .filter(definition -> definition.ref().name().equals(name))
                .map(definition -> definition.spec().text("scope", ""))
                .filter(List.of("Cluster", "Namespaced")::contains)
                .map(scope -> Truth.of(scope.equals("Cluster")))
                .findFirst()
                .orElseGet(() -> byTables(resource, permission.group()));
    }

    private static Truth byTables(String resource, String group) {
        String name = resource + "." + group;
        Kind kind = Kind.named(name);
        if (kind != null) {
            return Truth.of(!kind.namespaced());
        } else if (CLUSTER_SCOPED.contains(name)) {
            return Truth.YES;
        }
        return NAMESPACED.contains(name) || group.equals(groupOf(resource)) ? Truth.NO : Truth.UNKNOWN;
    }
}
