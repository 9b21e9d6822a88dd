package dev.secperm.manifest;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of object that secperm reads, and where the API serves each. */
public enum Kind {
    POD("Pod", "v1", Scope.WORKLOAD, "po"),
    DEPLOYMENT("Deployment", "apps/v1", Scope.WORKLOAD, "deploy"),
    REPLICA_SET("ReplicaSet", "apps/v1", Scope.WORKLOAD, "rs"),
    REPLICATION_CONTROLLER("ReplicationController", "v1", Scope.WORKLOAD, "rc"),
    STATEFUL_SET("StatefulSet", "apps/v1", Scope.WORKLOAD, "sts"),
    DAEMON_SET("DaemonSet", "apps/v1", Scope.WORKLOAD, "ds"),
    JOB("Job", "batch/v1", Scope.WORKLOAD, ""),
    CRON_JOB("CronJob", "batch/v1", Scope.WORKLOAD, "cj"),
    DEPLOYMENT_CONFIG("DeploymentConfig", "apps.openshift.io/v1", Scope.WORKLOAD, "dc"),

    SECRET("Secret", "v1", Scope.NAMESPACE, ""),
    CONFIG_MAP("ConfigMap", "v1", Scope.NAMESPACE, "cm"),
    SERVICE_ACCOUNT("ServiceAccount", "v1", Scope.NAMESPACE, "sa"),
    CLAIM("PersistentVolumeClaim", "v1", Scope.NAMESPACE, "pvc"),
    CONTROLLER_REVISION("ControllerRevision", "apps/v1", Scope.NAMESPACE, ""),
    LIMIT_RANGE("LimitRange", "v1", Scope.NAMESPACE, "limits"),
    EVENT("Event", "v1", Scope.NAMESPACE, "ev"),
    NAMESPACE("Namespace", "v1", Scope.CLUSTER, "ns"),
    NODE("Node", "v1", Scope.CLUSTER, "no"),
    PERSISTENT_VOLUME("PersistentVolume", "v1", Scope.CLUSTER, "pv"),
    STORAGE_CLASS("StorageClass", "storage.k8s.io/v1", Scope.CLUSTER, "sc"),
    CSI_DRIVER("CSIDriver", "storage.k8s.io/v1", Scope.CLUSTER, ""),

    ROLE("Role", "rbac.authorization.k8s.io/v1", Scope.NAMESPACE, ""),
    ROLE_BINDING("RoleBinding", "rbac.authorization.k8s.io/v1", Scope.NAMESPACE, ""),
    CLUSTER_ROLE("ClusterRole", "rbac.authorization.k8s.io/v1", Scope.CLUSTER, ""),
    CLUSTER_ROLE_BINDING("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", Scope.CLUSTER, ""),
    CALLER("SelfSubjectReview", "authentication.k8s.io/v1", Scope.CLUSTER, ""),

    /** Stands for every kind that is not listed here, where a snapshot keeps a policy's parameters or constraints. */
    OTHER("(other)", "", Scope.NAMESPACE, ""),
    // All from here on are policies.
    SCC("SecurityContextConstraints", "security.openshift.io/v1", Scope.CLUSTER, "scc"),
    PSP("PodSecurityPolicy", "policy/v1beta1", Scope.CLUSTER, "psp"),
    MUTATING_WEBHOOKS("MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    VALIDATING_WEBHOOKS("ValidatingWebhookConfiguration", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    MUTATING_POLICY("MutatingAdmissionPolicy", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    VALIDATING_POLICY("ValidatingAdmissionPolicy", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    MUTATING_BINDING("MutatingAdmissionPolicyBinding", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    VALIDATING_BINDING("ValidatingAdmissionPolicyBinding", "admissionregistration.k8s.io/v1", Scope.CLUSTER, ""),
    KUBEWARDEN_CLUSTER_POLICY("ClusterAdmissionPolicy", "policies.kubewarden.io/v1", Scope.CLUSTER, ""),
    KUBEWARDEN_POLICY("AdmissionPolicy", "policies.kubewarden.io/v1", Scope.NAMESPACE, ""),
    ASSIGN("Assign", "mutations.gatekeeper.sh/v1", Scope.CLUSTER, ""),
    ASSIGN_IMAGE("AssignImage", "mutations.gatekeeper.sh/v1alpha1", Scope.CLUSTER, ""),
    ASSIGN_METADATA("AssignMetadata", "mutations.gatekeeper.sh/v1", Scope.CLUSTER, ""),
    MODIFY_SET("ModifySet", "mutations.gatekeeper.sh/v1", Scope.CLUSTER, ""),
    GATEKEEPER_CONFIG("Config", "config.gatekeeper.sh/v1alpha1", Scope.NAMESPACE, ""),
    CONSTRAINT_TEMPLATE("ConstraintTemplate", "templates.gatekeeper.sh/v1", Scope.CLUSTER, ""),
    KYVERNO_CLUSTER_POLICY("ClusterPolicy", "kyverno.io/v1", Scope.CLUSTER, ""),
    KYVERNO_POLICY("Policy", "kyverno.io/v1", Scope.NAMESPACE, ""),
    KYVERNO_MUTATING_POLICY("MutatingPolicy", "policies.kyverno.io/v1", Scope.CLUSTER, ""),
    KYVERNO_VALIDATING_POLICY("ValidatingPolicy", "policies.kyverno.io/v1", Scope.CLUSTER, ""),
    KYVERNO_NAMESPACED_MUTATING_POLICY("NamespacedMutatingPolicy", "policies.kyverno.io/v1", Scope.NAMESPACE, ""),
    KYVERNO_NAMESPACED_VALIDATING_POLICY("NamespacedValidatingPolicy", "policies.kyverno.io/v1", Scope.NAMESPACE, ""),
    IDENTITY_POLICY("IdentityPolicy", "secperm.dev/v1alpha1", Scope.CLUSTER, ""),
    MUTATION("Mutation", "secperm.dev/v1alpha1", Scope.CLUSTER, "");

    private enum Scope {
        WORKLOAD,
        NAMESPACE,
        CLUSTER
    }

    private static final Map<String, Kind> BY_TITLE =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Kind::title, kind -> kind));

    private final String title;
    private final String singular;
    private final String plural;
    private final String apiVersion;
    private final String group;
    private final Scope scope;
    private final String shortName;

    Kind(String title, String apiVersion, Scope scope, String shortName) {
        this.title = title;
        this.singular = title.toLowerCase(Locale.ROOT);
        this.plural = pluralOf(title);
        this.apiVersion = apiVersion;
        this.group = groupOf(apiVersion);
        this.scope = scope;
        this.shortName = shortName;
    }

    /** Null for any other kind, and for a custom resource that borrows one of these names. */
    public static @Nullable Kind of(String apiVersion, String title) {
        Kind kind = BY_TITLE.get(title);
        if (kind == null) {
            return null;
        }
        String group = groupOf(apiVersion);
        boolean formerGroup =
                group.equals("extensions") || ((kind == DEPLOYMENT_CONFIG || kind == SCC) && group.isEmpty());
        return group.equals(kind.group) || formerGroup ? kind : null;
    }

    /** The kind that a word on kubectl's command line names: {@code sts}, {@code Pod}, {@code deployments.v1.apps}. */
    public static @Nullable Kind named(String word) {
        String[] parts = word.toLowerCase(Locale.ROOT).split("\\.", 2);
        for (Kind kind : values()) {
            boolean inGroup = parts.length == 1 || parts[1].equals(kind.group) || parts[1].equals("v1." + kind.group);
            if (inGroup
                    && !parts[0].isEmpty()
                    && List.of(kind.singular(), kind.plural(), kind.shortName).contains(parts[0])) {
                return kind;
            }
        }
        return null;
    }

    /** The resource name that a kind has by convention. */
    public static String pluralOf(String title) {
        String word = title.toLowerCase(Locale.ROOT);
        if (List.of("endpoints", "securitycontextconstraints", "assign", "assignimage", "assignmetadata", "modifyset")
                .contains(word)) {
            return word;
        } else if (word.endsWith("y") && !word.endsWith("ay") && !word.endsWith("ey")) {
            return word.substring(0, word.length() - 1) + "ies";
        }
        return word + (word.endsWith("s") || word.endsWith("x") || word.endsWith("ch") ? "es" : "s");
    }

    public static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    public String title() {
        return title;
    }

    public String apiVersion() {
        return apiVersion;
    }

    public String plural() {
        return plural;
    }

    public String singular() {
        return singular;
    }

    public String group() {
        return group;
    }

    public boolean namespaced() {
        return scope != Scope.CLUSTER;
    }

    /** Whether it takes part in admission. */
    public boolean policy() {
        return compareTo(SCC) >= 0;
    }

    public boolean runsPods() {
        return scope == Scope.WORKLOAD;
    }
}
