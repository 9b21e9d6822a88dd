package dev.secperm.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded pods and PodSecurityPolicies that a real API server takes as valid, varied in what admission looks at. */
final class SecurityGenerator {
    private final Random random;

    SecurityGenerator(long seed) {
        random = new Random(seed);
    }

    /** Half of the pods start out fit for the restricted level, so that a single fault decides. */
    ObjectNode pod(String name, String namespace, boolean modern) {
        boolean tidy = random.nextBoolean();
        ObjectNode pod = Json.yaml("{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {}}"
                .formatted(name, namespace));
        ObjectNode spec = pod.withObject("/spec");
        spec.set(
                "securityContext",
                Json.yaml(tidy ? "{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}" : "{}"));
        sprinkle(
                spec,
                2,
                "hostNetwork: true",
                "hostPID: true",
                "hostIPC: true",
                "automountServiceAccountToken: false",
                "volumes: [{name: v, hostPath: {path: /var/log/app}}]",
                "volumes: [{name: v, nfs: {server: s, path: /p}}]",
                "volumes: [{name: v}]",
                "volumes: [{name: v, configMap: {name: c}}]");
        context(spec.withObject("/securityContext"));
        sprinkle(
                spec.withObject("/securityContext"),
                4,
                "fsGroup: 5",
                "fsGroup: 1500",
                "supplementalGroups: [1000, 7]",
                "supplementalGroups: [1200]",
                "sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]",
                "sysctls: [{name: net.ipv4.tcp_fin_timeout, value: '1'}]");
        if (spec.has("hostNetwork")) {
            spec.withObject("/securityContext").remove("sysctls");
        }
        for (String list : random.nextInt(3) == 0 ? List.of("initContainers", "containers") : List.of("containers")) {
            ObjectNode container = spec.putArray(list)
                    .addObject()
                    .put("name", list.toLowerCase(Locale.ROOT))
                    .put("image", "example.com/app:1");
            container.set(
                    "securityContext",
                    Json.yaml(tidy ? "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}" : "{}"));
            ObjectNode context = container.withObject("/securityContext");
            context(context);
            sprinkle(
                    container,
                    list.equals("containers") ? 3 : 0,
                    "ports: [{containerPort: 80, hostPort: 80}]",
                    "livenessProbe: {tcpSocket: {port: 1, host: example.com}}");
            sprinkle(
                    context,
                    3,
                    "privileged: true, allowPrivilegeEscalation: true",
                    "allowPrivilegeEscalation: true",
                    "readOnlyRootFilesystem: false",
                    "capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}",
                    "capabilities: {add: [CHOWN]}",
                    "capabilities: {add: [NET_ADMIN]}",
                    "capabilities: {drop: [KILL]}");
            if (modern) {
                sprinkle(context, 3, "appArmorProfile: {type: Unconfined}", "appArmorProfile: {type: RuntimeDefault}");
            }
        }
        return pod;
    }

    ObjectNode podSecurityPolicy(String name) {
        String ranges = "ranges: [{min: 1000, max: 2000}, {min: 5, max: 5}]";
        ObjectNode policy = Json.yaml("""
            {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: %s}, spec: {volumes: ['*'],
             seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}}}""".formatted(name));
        for (String field : List.of("fsGroup", "supplementalGroups", "runAsGroup")) {
            sprinkle(
                    policy.withObject("/spec"),
                    25,
                    field + ": {rule: MustRunAs, " + ranges + "}",
                    field + ": {rule: MayRunAs, " + ranges + "}");
        }
        sprinkle(
                policy.withObject("/spec"),
                20,
                "runAsUser: {rule: MustRunAs, " + ranges + "}",
                "runAsUser: {rule: MustRunAsNonRoot}",
                "privileged: true",
                "hostNetwork: true, hostPID: true",
                "hostPorts: [{min: 1, max: 100}]",
                "readOnlyRootFilesystem: true",
                "allowPrivilegeEscalation: false",
                "requiredDropCapabilities: [KILL, MKNOD]",
                "defaultAddCapabilities: [CHOWN]",
                "allowedCapabilities: [NET_BIND_SERVICE, NET_ADMIN]",
                "volumes: [secret, emptyDir]",
                "volumes: [configMap, hostPath, projected]",
                "allowedHostPaths: [{pathPrefix: /var/lo}]",
                "seLinux: {rule: MustRunAs, seLinuxOptions: {level: 's0:c1,c2'}}",
                "forbiddenSysctls: [net.ipv4.tcp_syncookies]");
        String seccomp = "seccomp.security.alpha.kubernetes.io/";
        sprinkle(
                policy.withObject("/metadata"),
                45,
                "annotations: {" + seccomp + "allowedProfileNames: '*'}",
                "annotations: {" + seccomp + "allowedProfileNames: docker/default, " + seccomp
                        + "defaultProfileName: runtime/default}");
        return policy;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void context(ObjectNode context) {
        sprinkle(
                context,
                3,
                "runAsUser: 0",
                "runAsUser: 1500",
                "runAsUser: 7",
                "runAsGroup: 5",
                "runAsGroup: 0",
                "runAsNonRoot: false",
                "runAsNonRoot: true",
                "seccompProfile: {type: Unconfined}",
                "seccompProfile: {type: Localhost, localhostProfile: p}",
                "seLinuxOptions: {type: spc_t}",
                "seLinuxOptions: {level: 's0:c2,c1'}");
    }

    private void sprinkle(ObjectNode object, int percent, String... fields) {
        Stream.of(fields)
                .filter(field -> random.nextInt(100) < percent)
                .forEach(field -> object.setAll(Json.yaml("{" + field + "}")));
    }
}
