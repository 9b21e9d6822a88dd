package dev.secperm.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Shell;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Each pod is predicted to fail from its manifest, fails on the real kubelet, and is then explained from the cluster. */
@ResourceLock(Lane.CLUSTER)
class StartFailuresIT {
    /** {@code shown} is a part of the pod's status once it has failed. {@code offline} says whether the manifests alone show it. */
    private record Broken(
            String name, String container, String volumes, String shown, String finding, boolean offline) {
        String manifest() {
            return "---\n{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: c, image: $IMAGE, imagePullPolicy: Never, %s}], volumes: [%s]}}\n"
                    .formatted(name, container, volumes);
        }
    }

    private static final String SECRET =
            "---\n{apiVersion: v1, kind: Secret, metadata: {name: creds}, stringData: {password: x}}\n";
    private static final String FAILED = "\"exitCode\":1";
    private static final String UNCONFIGURED = "CreateContainerConfigError";
    private static final List<Broken> PODS = List.of(
            new Broken(
                    "locked",
                    "command: [sh, -ec, 'date > /tmp/x'], securityContext: {readOnlyRootFilesystem: true}",
                    "",
                    FAILED,
                    "directory-unwritable",
                    true),
            new Broken(
                    "chown",
                    "command: [chown, '5', /a], securityContext: {runAsUser: 0, capabilities: {drop: [CHOWN]}}, volumeMounts: [{name: a, mountPath: /a}]",
                    "{name: a, emptyDir: {}}",
                    FAILED,
                    "directory-unwritable",
                    true),
            new Broken(
                    "nested",
                    "command: [id], volumeMounts: [{name: a, mountPath: /a, readOnly: true}, {name: b, mountPath: /a/b}]",
                    "{name: a, emptyDir: {}}, {name: b, emptyDir: {}}",
                    "StartError",
                    "mount-conflict",
                    true),
            new Broken(
                    "hidden",
                    "command: [cat, /a/d/f], volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a/d/b}]",
                    "{name: a, secret: {secretName: creds, items: [{key: password, path: d/f}]}}, {name: b, emptyDir: {}}",
                    FAILED,
                    "mount-conflict",
                    true),
            new Broken(
                    "expression",
                    "command: [id], volumeMounts: [{name: a, mountPath: /a, subPathExpr: $(POD)}]",
                    "{name: a, emptyDir: {}}",
                    UNCONFIGURED,
                    "subpath-missing",
                    true),
            new Broken(
                    "key",
                    "command: [id], env: [{name: P, valueFrom: {secretKeyRef: {name: creds, key: pasword}}}]",
                    "",
                    UNCONFIGURED,
                    "source-missing",
                    true),
            new Broken(
                    "from",
                    "command: [id], envFrom: [{secretRef: {name: absent}}]",
                    "",
                    UNCONFIGURED,
                    "source-missing",
                    false),
            new Broken(
                    "host",
                    "command: [id], volumeMounts: [{name: a, mountPath: /a}]",
                    "{name: a, hostPath: {path: /no/such/directory, type: Directory}}",
                    "ContainerCreating",
                    "source-missing",
                    false));

    @Test
    void whatIsPredictedHappens() {
        try (Cluster cluster = new Cluster()) {
            cluster.apply(SECRET + PODS.stream().map(Broken::manifest).collect(Collectors.joining()));
            cluster.await("events", "any(.items[]; .reason == \"FailedMount\" and .involvedObject.name == \"host\")");
            for (Broken pod : PODS) {
                cluster.await(
                        pod.name + " to fail",
                        () -> cluster.get("pod/" + pod.name)
                                .get("status")
                                .toString()
                                .contains(pod.shown));
                assertThat(Shell.inRoot()
                                .reading(cluster.fill(SECRET + pod.manifest()))
                                .secperm("explain", "-f", "-", "-o", "json")
                                .findings())
                        .as(pod.name)
                        .isEqualTo(pod.offline ? List.of(pod.finding) : List.of());
                assertThat(cluster.explain("pod", pod.name, "-o", "json")
                                .exits(1)
                                .findings())
                        .as(pod.name)
                        .contains(pod.finding);
            }
        }
    }

    @Test
    void aPodThatIsStuckForAnotherReasonIsNoAllClear() {
        try (Cluster cluster = new Cluster()) {
            cluster.apply(
                    "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: absent, imagePullPolicy: Never}]}}");
            cluster.await("pod/p", ".status.containerStatuses[0].state.waiting.reason == \"ErrImageNeverPull\"");
            assertThat(cluster.explain("pod", "p").exits(0).out())
                    .contains("stuck in ErrImageNeverPull")
                    .doesNotContain("no findings");
        }
    }

    @Test
    void aMissingAccountIsFound() {
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl("create", "serviceaccount", "runner");
            cluster.apply(
                    "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {serviceAccountName: runer, restartPolicy: Never, containers: [{name: c, image: $IMAGE}]}}}}");
            cluster.await("events", "any(.items[]; .reason == \"FailedCreate\")");
            assertThat(cluster.explain("job/j").exits(1).out())
                    .contains("[source-missing]", "serviceAccountName: runner");
        }
    }
}
