package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Workloads that fail on a real node, each in a way that its template alone does not show or its controller does not mend. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class FailingWorkloadsIT {
    private static final String TEMPLATE = """
        {metadata: {labels: {app: %s}}, spec: {terminationGracePeriodSeconds: 1, restartPolicy: %s, securityContext: {%s}, volumes: [{name: v, %s}],
         containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sh, -c, "%s && exec sleep 3600"], volumeMounts: [{name: v, mountPath: /v}],
          readinessProbe: {exec: {command: ["true"]}, initialDelaySeconds: 3, periodSeconds: 1}}]}}""";
    private static final String USER = "runAsUser: 1000, runAsGroup: 1000";
    private static final String PRIVATE = "secret: {secretName: s, defaultMode: 256}";
    private static final String FAILED =
            "any(.items[].status.containerStatuses[]?; .restartCount > 0 or .state.waiting.reason == \"CreateContainerConfigError\")";

    @AutoClose
    private Cluster cluster;

    @BeforeAll
    void startThemAll() {
        cluster = new Cluster();
        cluster.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
        cluster.apply(workload("Deployment", "rooted", "runAsNonRoot: true", "emptyDir: {}", "true"));
        cluster.apply(workload("Deployment", "stray", USER, "emptyDir: {}", "touch /etc/x"));
        cluster.apply(workload("StatefulSet", "stuck", USER, PRIVATE, "cat /v/key")
                .replace("selector:", "updateStrategy: {type: OnDelete}, selector:"));
    }

    @Test
    void aWorkloadHasTheFindingsOfItsPod() {
        awaitFailure("rooted");
        awaitFailure("stray");

        assertThat(cluster.explain("deploy/rooted", "deploy/stray", "-o", "json")
                        .exits(1)
                        .findings())
                .containsExactly("root-conflict", "access-denied");
        assertThat(fix("deploy/rooted").exits(1).err())
                .contains("no fix", "set runAsUser")
                .doesNotContain("nothing to fix");
    }

    @Test
    void aSecondFixNamesThePodThatIsStillToBeReplaced() {
        awaitFailure("stuck");
        fix("sts/stuck").exits(0);
        cluster.await("sts/stuck", ".status.observedGeneration == 2");

        Result again = fix("pod/stuck-0").exits(0);

        assertThat(again.err()).contains("was made from an older one");
        follow(again);
        cluster.await("sts/stuck", ".status.readyReplicas == 1 and .status.updatedReplicas == 1");
    }

    @Test
    void aPrivateCopyFitsTheLimitRange() {
        try (Cluster bounded = new Cluster()) {
            bounded.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
            bounded.apply(
                    "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, min: {memory: 128Mi}, max: {cpu: 50m}}]}}");
            bounded.apply(workload("Deployment", "writer", USER, PRIVATE.replace("256", "420"), "touch /v/new"));

            fix(bounded, "deploy/writer").exits(0);

            bounded.await(
                    "pods",
                    "any(.items[].spec.initContainers[]?; .resources.limits == {cpu: \"50m\", memory: \"128Mi\"})");
        }
    }

    @Test
    void aPrivateCopyFitsTheQuota() {
        try (Cluster bounded = new Cluster()) {
            bounded.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
            bounded.kubectl("create", "quota", "q", "--hard=limits.cpu=40m,limits.memory=32Mi");
            bounded.await("quota/q", ".status.hard != null");
            bounded.apply(workload("Deployment", "writer", USER, PRIVATE.replace("256", "420"), "touch /v/new")
                    .replace("image:", "resources: {limits: {cpu: 20m, memory: 16Mi}}, image:"));

            fix(bounded, "deploy/writer").exits(0);

            bounded.await("pods", "any(.items[].status.initContainerStatuses[]?; .state.terminated.exitCode == 0)");
        }
    }

    @Test
    void nothingIsPatchedIfAPolicyThatIsNotReplayedWouldRefuseTheNewPods() {
        try (Cluster guarded = new Cluster()) {
            guarded.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
            guarded.apply(workload("Deployment", "reader", USER, PRIVATE, "cat /v/key"));
            guarded.apply("""
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS}, spec: {
                 matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]},
                 validations: [{expression: "!has(object.spec.securityContext.fsGroup) || !authorizer.path('/healthz').check('get').allowed()", message: no groups here}]}}
                ---
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}
                """);
            guarded.await(
                    "the policy",
                    () -> guarded.shell()
                                    .run(
                                            "kubectl",
                                            "run",
                                            "p",
                                            "-n",
                                            guarded.namespace(),
                                            "--image=x",
                                            "--dry-run=server",
                                            "--overrides={\"spec\": {\"securityContext\": {\"fsGroup\": 1}}}")
                                    .exit()
                            != 0);

            assertThat(fix(guarded, "deploy/reader").exits(1).err()).contains("was not patched", "no groups here");
            assertThat(guarded.get("deploy/reader").at("/metadata/generation").asInt())
                    .isEqualTo(1);
        }
    }

    @Test
    void aRefusedWorkloadIsFixedAlthoughItsControllerHasComplained() {
        try (Cluster restricted = new Cluster()) {
            restricted.kubectl(
                    "label", "namespace", restricted.namespace(), "pod-security.kubernetes.io/enforce=restricted");
            restricted.apply(workload("Deployment", "refused", USER, "emptyDir: {}", "true"));
            restricted.await("deploy/refused", "any(.status.conditions[]?; .type == \"ReplicaFailure\")");

            fix(restricted, "deploy/refused").exits(0);

            restricted.await("pods", ".items | length == 1");
        }
    }

    @Test
    void aLocalVolumeGetsItsNewFsGroupAfterTheStepsThatArePrinted(@TempDir Path disk) throws IOException {
        Settings.required("local");
        Files.setPosixFilePermissions(disk, PosixFilePermissions.fromString("rwxr-xr-x"));
        cluster.apply("""
            {apiVersion: v1, kind: PersistentVolume, metadata: {name: $NS}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], local: {path: "%s"},
             nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]}}}}
            ---
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], storageClassName: "", volumeName: $NS, resources: {requests: {storage: 1Gi}}}}
            """.formatted(disk));
        cluster.await("pvc/c", ".status.phase == \"Bound\"");
        cluster.apply(workload("Deployment", "disk", USER, "persistentVolumeClaim: {claimName: c}", "touch /v/x"));
        awaitFailure("disk");

        Result fix = fix("deploy/disk").exits(0);
        cluster.await(
                "the skipped fsGroup to be explained",
                () -> cluster.shell()
                        .run(Settings.product(), "explain", "deploy/disk", "-n", cluster.namespace())
                        .out()
                        .contains("another pod had this local volume mounted"));
        follow(fix);

        cluster.await("the file to be written", () -> Files.exists(disk.resolve("x")));
    }

    @Test
    void aJobThatHoldsUpItsCronJobIsToBeDeleted() {
        cluster.apply(
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '0 0 1 1 *', concurrencyPolicy: Forbid, jobTemplate: {spec: {template: %s}}}}"
                        .formatted(TEMPLATE.formatted("nightly", "OnFailure", USER, PRIVATE, "cat /v/key")));
        cluster.kubectl("create", "job", "first", "--from=cronjob/nightly");
        cluster.kubectl(
                "patch",
                "cronjob/nightly",
                "--subresource=status",
                "--type=merge",
                "-p",
                "{\"status\": {\"active\": [{\"name\": \"first\", \"namespace\": \"%s\", \"uid\": \"%s\"}]}}"
                        .formatted(
                                cluster.namespace(),
                                cluster.get("job/first").at("/metadata/uid").asText()));
        awaitFailure("nightly");

        assertThat(cluster.explain("cronjob/nightly").out()).contains("its log shows");
        assertThat(fix("cronjob/nightly").exits(0).err())
                .contains("delete job first")
                .doesNotContain("restart");
    }

    private void awaitFailure(String app) {
        cluster.await(
                app + " to fail",
                () -> Json.texts(Json.parse(cluster.kubectl("get", "pods", "-l", "app=" + app, "-o", "json")), FAILED)
                        .contains("true"));
    }

    private Result fix(String target) {
        return fix(cluster, target);
    }

    private static Result fix(Cluster in, String target) {
        return in.shell().run(Settings.product(), "fix", target, "-n", in.namespace(), "--apply", "--unsafe");
    }

    private void follow(Result fix) {
        assertThat(fix.told("next"))
                .isNotEmpty()
                .allSatisfy(step -> cluster.shell().run("sh", "-c", step).exits(0));
    }

    private static String workload(String kind, String name, String security, String volume, String script) {
        return "{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %2$s}}, template: %s}}"
                .formatted(kind, name, TEMPLATE.formatted(name, "Always", security, volume, script));
    }
}
