package dev.secperm.manifest;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of object that secperm reads, and where the API serves each. */
public enum Kind {
    POD("Pod", "v1", "pods", "po"),
    DEPLOYMENT("Deployment", "apps/v1", "deployments", "deploy"),
    REPLICA_SET("ReplicaSet", "apps/v1", "replicasets", "rs"),
    REPLICATION_CONTROLLER("ReplicationController", "v1", "replicationcontrollers", "rc"),
    STATEFUL_SET("StatefulSet", "apps/v1", "statefulsets", "sts"),
    DAEMON_SET("DaemonSet", "apps/v1", "daemonsets", "ds"),
    JOB("Job", "batch/v1", "jobs", "job"),
    CRON_JOB("CronJob", "batch/v1", "cronjobs", "cj"),
    DEPLOYMENT_CONFIG("DeploymentConfig", "apps.openshift.io/v1", "deploymentconfigs", "dc"),
    SECRET("Secret", "v1", "secrets", "secret"),
    CONFIG_MAP("ConfigMap", "v1", "configmaps", "cm"),
    SERVICE_ACCOUNT("ServiceAccount", "v1", "serviceaccounts", "sa"),
    CLAIM("PersistentVolumeClaim", "v1", "persistentvolumeclaims", "pvc"),
    NAMESPACE("Namespace", "v1", "namespaces", "ns"),
    PERSISTENT_VOLUME("PersistentVolume", "v1", "persistentvolumes", "pv"),
    STORAGE_CLASS("StorageClass", "storage.k8s.io/v1", "storageclasses", "sc"),
    CSI_DRIVER("CSIDriver", "storage.k8s.io/v1", "csidrivers", "csidriver");

    private static final Map<String, Kind> BY_TITLE =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Kind::title, kind -> kind));

    private final String title;
    private final String apiVersion;
    private final String plural;
    private final String shortName;

    Kind(String title, String apiVersion, String plural, String shortName) {
        this.title = title;
        this.apiVersion = apiVersion;
        this.plural = plural;
        this.shortName = shortName;
    }

    /** Null for any other kind, and for a custom resource that borrows one of these names. */
    public static @Nullable Kind of(String apiVersion, String title) {
        Kind kind = BY_TITLE.get(title);
        if (kind == null) {
            return null;
        }
        String group = groupOf(apiVersion);
        boolean formerGroup = group.equals("extensions") || (kind == DEPLOYMENT_CONFIG && group.isEmpty());
        return group.equals(kind.group()) || formerGroup ? kind : null;
    }

    /** The kind that a word on kubectl's command line names: {@code sts}, {@code Pod}, {@code deployments.v1.apps}. */
    public static @Nullable Kind named(String word) {
        String[] parts = word.toLowerCase(Locale.ROOT).split("\\.", 2);
        for (Kind kind : values()) {
            boolean inGroup =
                    parts.length == 1 || parts[1].equals(kind.group()) || parts[1].equals("v1." + kind.group());
            if (inGroup && List.of(kind.singular(), kind.plural, kind.shortName).contains(parts[0])) {
                return kind;
            }
        }
        return null;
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
        return title.toLowerCase(Locale.ROOT);
    }

    public String group() {
        return groupOf(apiVersion);
    }

    public boolean namespaced() {
        return switch (this) {
            case NAMESPACE, PERSISTENT_VOLUME, STORAGE_CLASS, CSI_DRIVER -> false;
            default -> true;
        };
    }

    public boolean runsPods() {
        return switch (this) {
            case POD,
                    DEPLOYMENT,
                    REPLICA_SET,
                    REPLICATION_CONTROLLER,
                    STATEFUL_SET,
                    DAEMON_SET,
                    JOB,
                    CRON_JOB,
                    DEPLOYMENT_CONFIG -> true;
            default -> false;
        };
    }

    private static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }
}
