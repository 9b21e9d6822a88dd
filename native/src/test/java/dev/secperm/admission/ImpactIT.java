package dev.secperm.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.nio.file.Path;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What {@code impact} foretells must happen once the change is applied and the workloads restart. */
@ResourceLock(Lane.CLUSTER)
class ImpactIT {
    private static final String WORKLOAD = """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %s}
            spec:
              selector: {matchLabels: {app: %<s}}
              strategy: {type: Recreate}
              template:
                metadata: {labels: {app: %<s}}
                spec:
                  terminationGracePeriodSeconds: 0
                  securityContext: %s
                  containers:
                  - name: app
                    image: $IMAGE
                    imagePullPolicy: IfNotPresent
                    securityContext: %s
                    command: [sh, -c, "%s && exec sleep 3600"]
                    volumeMounts: [{name: key, mountPath: /key}, {name: programs, mountPath: "%s"}]
                  volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}, {name: programs, %s}]
            """;
    private static final String FS_GROUP = """
            apiVersion: admissionregistration.k8s.io/v1beta1
            kind: MutatingAdmissionPolicy
            metadata: {name: $NS}
            spec:
              reinvocationPolicy: Never
              matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
              mutations:
              - patchType: ApplyConfiguration
                applyConfiguration: {expression: "Object{spec: Object.spec{securityContext: Object.spec.securityContext{fsGroup: 2000}}}"}
            ---
            apiVersion: admissionregistration.k8s.io/v1beta1
            kind: MutatingAdmissionPolicyBinding
            metadata: {name: $NS}
            spec: {policyName: $NS, matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}}}
            """;
    private static final String FAILING = ".findings[] | select(.severity == \"error\") | .object | split(\"/\")[2]";

    @Test
    void aDefaultFsGroup() {
        Path programs = Path.of(Settings.required("programs"), "mongodb");
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl("create", "secret", "generic", "key", "--from-literal=id=c2VjcGVybQ==");
            BinaryOperator<String> workload = (name, command) -> WORKLOAD.replace(
                            "$IMAGE", Settings.required("programsImage"))
                    .formatted(name, "{runAsUser: 0}", "{}", command, programs, "hostPath: {path: " + programs + "}");
            cluster.apply(workload.apply("store", programs + "/bin/mongod --keyFile /key/id --replSet rs --dbpath /tmp")
                    + workload.apply("reader", "cat /key/id >/dev/null"));
            cluster.await("deployments", "[.items[].status.readyReplicas] == [1, 1]");
            cluster.await(
                    "mongod", () -> cluster.kubectl("logs", "deployment/store").contains("Waiting for connections"));

            Result foretold = impact(cluster, FS_GROUP);
            cluster.apply(FS_GROUP);
            cluster.await(
                    "the policy",
                    () -> cluster.kubectl("run", "p", "--image=x", "--dry-run=server", "-o", "json")
                            .contains("fsGroup"));
            cluster.kubectl("delete", "pods", "--all", "--now");
            cluster.await(
                    "pods",
                    "[.items[] | .status.containerStatuses[0]? | if .restartCount > 0 then \"fails\" else .ready end] == [true, \"fails\"]");

            assertThat(foretold.exits(1).texts(FAILING)).containsExactly("store");
            Result after = cluster.explain("pod", "-l", "app=store", "-o", "json");
            assertThat(after.texts(".workloads[0].admission.changes[].by"))
                    .containsExactly("MutatingAdmissionPolicy//" + cluster.namespace());
            String command =
                    after.texts(".findings[0].help").get(0).replaceFirst("(?s).*`kubectl secperm (fix[^`]*)`.*", "$1");
            assertThat(cluster.shell().secpermOnce(command.split(" ")).out()).contains("initContainers");
        }
    }

    @Test
    void aRestrictedLabel() {
        String pod = "{runAsUser: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}";
        String container = "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}";
        String label =
                "{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: restricted}}}";
        try (Cluster cluster = new Cluster()) {
            cluster.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}}");
            cluster.apply(WORKLOAD.formatted("good", pod, container, "true", "/p", "emptyDir: {}")
                    + WORKLOAD.formatted("host", pod, container, "true", "/p", "hostPath: {path: /tmp}")
                    + WORKLOAD.formatted("plain", "{}", "{}", "true", "/p", "emptyDir: {}"));
            cluster.await("deployments", "[.items[].status.replicas] == [1, 1, 1]");

            Result foretold = impact(cluster, label);
            cluster.kubectl("label", "namespace", cluster.namespace(), "pod-security.kubernetes.io/enforce=restricted");
            cluster.kubectl("rollout", "restart", "deployment");
            cluster.await(
                    "deployments",
                    "all(.items[]; .status.observedGeneration == 2 and (.status.updatedReplicas == 1 or any(.status.conditions[]; .type == \"ReplicaFailure\")))");

            assertThat(foretold.exits(1).texts(FAILING))
                    .containsExactly("host", "plain")
                    .isEqualTo(Json.texts(
                            cluster.get("deployments"),
                            ".items[] | select(.status.updatedReplicas != 1) | .metadata.name"));
            assertThat(impact(cluster, label.replace("restricted", "privileged"))
                            .exits(0)
                            .texts(".cured[].object | split(\"/\")[2]"))
                    .containsExactly("host", "plain");
        }
    }

    private static Result impact(Cluster cluster, String change) {
        return cluster.shell()
                .reading("---\n" + cluster.fill(change))
                .secpermOnce("impact", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                .matchesSchema();
    }
}
