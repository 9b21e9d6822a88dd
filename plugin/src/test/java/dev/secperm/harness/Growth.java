package dev.secperm.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Manifests that are large along one axis, and have a finding for each step along it. */
public final class Growth {
    private static final String MONGO = "image: 'mongo:8', args: [--keyFile, /k/key]";
    private static final String APP = "image: 'example.com/app:1'";
    private static final String FS_GROUP = ", fsGroup: 999";
    private static final String RBAC = "apiVersion: rbac.authorization.k8s.io/v1";

    private Growth() {}

    public static String manifests(String axis, int size) {
        Function<String, String> each = part -> IntStream.range(0, size)
                .mapToObj(i -> part.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(", "));
        String objects = switch (axis) {
            case "workloads" ->
                each.apply(pod("m#", container("m", MONGO, "{name: k, mountPath: /k}"), secret("k", ""), FS_GROUP));
            case "containers" ->
                pod("p", each.apply(container("c#", MONGO, "{name: k, mountPath: /k}")), secret("k", ""), FS_GROUP);
            case "volumes" ->
                pod(
                        "p",
                        container("c", APP, each.apply("{name: v#, mountPath: /v#}")),
                        each.apply(secret("v#", "")),
                        "");
            case "items" ->
                pod(
                        "p",
                        container("c", APP, "{name: k, mountPath: /k}"),
                        secret("k", each.apply("{key: k#, path: f#, mode: 440}")),
                        FS_GROUP);
            case "subpaths" ->
                pod(
                                "p",
                                container("c", APP, each.apply("{name: k, mountPath: /e/k#, subPath: k#.conf}")),
                                secret("k", ""),
                                FS_GROUP)
                        + ", {apiVersion: v1, kind: Secret, metadata: {name: k}, stringData: {"
                        + each.apply("k#.cnf: x") + "}}";
            case "mounts-times-items" ->
                pod(
                        "p",
                        container("c", APP, each.apply("{name: k, mountPath: /k#}")),
                        secret("k", each.apply("{key: k#, path: f#}")),
                        "");
            case "roles" ->
                each.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: a#}}, {" + RBAC
                        + ", kind: Role, metadata: {name: r#}, rules: [{apiGroups: [''], resources: [deployments], verbs: [get]}]}, {"
                        + RBAC
                        + ", kind: RoleBinding, metadata: {name: b#}, roleRef: {kind: Role, name: r#}, subjects: [{kind: ServiceAccount, name: a#}]}, "
                        + pod("p#", container("c", APP, ""), "", "")
                                .replace("spec: {", "spec: {serviceAccountName: a#, "));
            case "policies" ->
                pod("p", container("c", APP, ""), "", FS_GROUP) + ", "
                        + each.apply(
                                "{apiVersion: secperm.dev/v1alpha1, kind: Mutation, metadata: {name: m#}, spec: {match: {kinds: [{apiGroups: [''], kinds: [Pod]}], labelSelector: {matchLabels: {team: t#}}}, location: spec.priorityClassName, set: x#}}");
            default -> throw new IllegalArgumentException(axis);
        };
        return Json.query(Json.yaml("objects: [" + objects + "]"), ".objects[]").stream()
                .map(JsonNode::toPrettyString)
                .collect(Collectors.joining("\n"));
    }

    private static String pod(String name, String containers, String volumes, String more) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: " + name
                + "}, spec: {securityContext: {runAsUser: 999, runAsGroup: 999" + more + "}, containers: [" + containers
                + "], volumes: [" + volumes + "]}}";
    }

    private static String container(String name, String program, String mounts) {
        return "{name: " + name + ", " + program + ", volumeMounts: [" + mounts + "]}";
    }

    private static String secret(String name, String items) {
        return "{name: " + name + ", secret: {secretName: " + name + ", defaultMode: 256"
                + (items.isEmpty() ? "" : ", items: [" + items + "]") + "}}";
    }
}
