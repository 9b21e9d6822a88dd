package dev.secperm.rbac;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which permissions lead to further rights, as reading Secrets does. */
public final class Powers {
    private static final Set<String> READS = Set.of("get", "list", "watch");
    private static final Set<String> WRITES = Set.of("create", "update", "patch");
    private static final Set<String> INTO_PODS =
            Set.of("pods/exec", "pods/attach", "pods/portforward", "pods/ephemeralcontainers", "nodes/proxy");
    private static final Set<String> POD_MAKERS = Set.of(
            "pods",
            "deployments",
            "statefulsets",
            "daemonsets",
            "replicasets",
            "jobs",
            "cronjobs",
            "replicationcontrollers");
    private static final Set<String> GATES = Set.of(
            "roles",
            "clusterroles",
            "rolebindings",
            "clusterrolebindings",
            "mutatingwebhookconfigurations",
            "validatingwebhookconfigurations",
            "certificatesigningrequests/approval",
            "persistentvolumes",
            "namespaces");

    private Powers() {}

    /** Whether it is cluster-admin under another name, or may be. secperm never offers that. */
    public static boolean boundless(Permission permission) {
        return permission.toString().contains("*")
                || permission.verb().equals("escalate")
                || (permission.verb().equals("bind")
                        && List.of("", "cluster-admin").contains(permission.name()))
                || (permission.verb().equals("impersonate")
                        && (permission.name().isEmpty()
                                || permission.name().matches("system:.*|kubeadm:.*|.*admins?")));
    }

    /** How it leads to more rights; null if no way is known. */
    public static @Nullable String wayToMore(Permission permission) {
        String resource = permission.resource();
        boolean writes = WRITES.contains(permission.verb());
        if (permission.verb().equals("impersonate") || permission.verb().equals("bind")) {
            return "it can take all the rights of " + permission.name();
        } else if (resource.equals("secrets") && (writes || READS.contains(permission.verb()))) {
            return "Secrets hold passwords and the tokens of other accounts";
        } else if (INTO_PODS.contains(resource) || resource.equals("serviceaccounts/token")) {
            return "it can act as other pods, with their tokens";
        }
        return writes && POD_MAKERS.contains(resource)
                ? "a pod that it makes can run as any account there, and mount any Secret"
                : writes && GATES.contains(resource) ? "it can change what others may do" : null;
    }
}
