package dev.secperm.bindings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A new Role with its binding, applied to a real cluster by kubectl and by Helm. */
@ResourceLock(Lane.CLUSTER)
class RefusedApplyIT {
    private static final String RBAC = "apiVersion: rbac.authorization.k8s.io/v1";
    private static final String BINDING = "{" + RBAC
            + ", kind: RoleBinding, metadata: {name: %1$s, annotations: {%2$s}}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}, subjects: [{kind: User, name: %3$s}]}";
    private static final String ROLE = "{" + RBAC + ", kind: Role, metadata: {name: %s}, rules: [%s]}";
    private static final String READS_PODS = "{apiGroups: [''], resources: [pods], verbs: [get]}";
    private static final String WRITES_RBAC =
            "{apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get, list, watch, create, patch, delete]}";
    private static final String APP = "# the binding\n" + BINDING.formatted("app", "", "someone")
            + "\n---\n# the role\n" + ROLE.formatted("app", READS_PODS) + "\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"--write, secperm-first-stage.yaml, dev", "--write --grant --unsafe, secperm-grant.yaml, ''"})
    void aDryRunOfANewRoleIsExplainedAndCured(String flags, String written, String appliedBy) throws IOException {
        try (Cluster cluster = withActor(READS_PODS + ", " + WRITES_RBAC)) {
            Files.writeString(folder.resolve("app.yaml"), APP);
            Shell shell = cluster.shell().at(folder);
            String[] dryRun = ("kubectl apply --server-side --force-conflicts --dry-run=server -f app.yaml --as dev -n "
                            + cluster.namespace())
                    .split(" ");
            String study = " apply -f app.yaml --live --actor dev --applier server-dry-run -n " + cluster.namespace();
            String message = shell.run(dryRun).exits(1).err().strip().replace("Error from server (NotFound): ", "");

            assertThat(shell.secperm(("explain" + study).split(" ")).exits(1).out())
                    .contains("[role-not-found]", message, "verbs: [bind]");
            shell.run((Settings.product() + " fix" + study + " --write --grant").split(" "))
                    .exits(1);
            assertThat(folder.toFile().list()).containsExactly("app.yaml");

            shell.run((Settings.product() + " fix" + study + " " + flags).split(" "));
            shell.run("kubectl", "apply", "-n", cluster.namespace(), "-f", written, "--as=" + appliedBy)
                    .exits(0);
            cluster.await("the dry run to pass", () -> shell.run(dryRun).exit() == 0);
            shell.secperm(("explain" + study).split(" ")).exits(0);
            assertThat(folder.resolve(written)).content().doesNotContain("*", "escalate");
        }
    }

    @Test
    void forKubectlANewOrderIsEnough() throws IOException {
        try (Cluster cluster = withActor(READS_PODS + ", " + WRITES_RBAC)) {
            Path file = Files.writeString(folder.resolve("app.yaml"), APP);
            Shell shell = cluster.shell().at(folder);

            shell.run(
                            Settings.product(),
                            "fix",
                            "apply",
                            "-f",
                            "app.yaml",
                            "--live",
                            "--actor",
                            "dev",
                            "-n",
                            cluster.namespace(),
                            "--write")
                    .exits(0);

            assertThat(file).content().startsWith("# the role\n").contains("\n---\n# the binding\n");
            shell.run("kubectl", "apply", "-f", "app.yaml", "--as", "dev", "-n", cluster.namespace())
                    .exits(0);
        }
    }

    @Test
    void whatSomethingElseWillRefuseIsNotCalledAllowed() {
        try (Cluster cluster = new Cluster()) {
            List<String> objects = List.of(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: $NS-absent}}",
                    "{apiVersion: example.com/v1, kind: Mouse, metadata: {name: m}}",
                    "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: c-}}",
                    BINDING.formatted("b", "", "x").replace("kind: Role,", "kind: role,"),
                    BINDING.formatted("$NS", "", "x")
                            .replace("kind: Role", "kind: ClusterRole")
                            .replace("User", "ServiceAccount"));
            Shell shell = cluster.shell().reading(cluster.fill("---\n" + String.join("\n---\n", objects)));

            assertThat(shell.secperm("explain", "apply", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                            .texts(".applies[].verdict"))
                    .hasSize(5)
                    .containsOnly("unknown");
            assertThat(shell.run("kubectl", "apply", "-f", "-", "--dry-run=server", "-n", cluster.namespace())
                            .exits(1)
                            .out())
                    .isEmpty();
        }
    }

    @Test
    void aKustomizationGivesTheActorAndNamespaceAndACrdItsResource() {
        Result result = Shell.inRoot()
                .reading("""
   ---
   {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: k, namespace: flux}, spec: {serviceAccountName: ci, targetNamespace: shop}}
   ---
   {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Mouse, plural: mice}}}
   ---
   {apiVersion: example.com/v1, kind: Mouse, metadata: {name: m}}
   ---
   {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
   """)
                .secperm("explain", "apply", "-f", "-", "-o", "json")
                .exits(1);

        assertThat(result.texts(".applies[1:][] | .object, .missing[0].resources[0]"))
                .containsExactly("Mouse//m", "mice", "ConfigMap/shop/c", "configmaps");
        assertThat(result.texts(".findings[].message"))
                .allMatch(message -> message.startsWith("system:serviceaccount:flux:ci may not"));
    }

    @Test
    void aLiveBindingIsPatchedOrElseReplaced() {
        try (Cluster cluster = withActor(READS_PODS)) {
            cluster.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: team-web}}\n---\n"
                    + BINDING.formatted("view", "", "web").replace("User", "ServiceAccount"));
            String[] fix = {
                Settings.product(), "fix", "rolebinding/view", "-n", cluster.namespace(), "--apply", "--unsafe"
            };

            Result replaced = cluster.shell().run(fix).exits(0);
            cluster.shell()
                    .reading(replaced.out())
                    .run("kubectl", "replace", "--force", "-f", "-")
                    .exits(0);

            assertThat(replaced.err()).contains("must be deleted and made again");
            assertThat(Json.texts(cluster.get("rolebinding/view"), ".roleRef.kind"))
                    .containsExactly("ClusterRole");
            cluster.kubectl(
                    "patch",
                    "rolebinding/view",
                    "-p",
                    "{\"subjects\": [{\"kind\": \"User\", \"name\": \"team-web\"}]}");
            cluster.shell().run(fix).exits(0);
            assertThat(Json.texts(cluster.get("rolebinding/view"), ".subjects[] | .kind, .name"))
                    .containsExactly("ServiceAccount", "team-web");
        }
    }

    static Stream<Arguments> charts() {
        String secrets = READS_PODS + ", " + WRITES_RBAC + ", {apiGroups: [''], resources: [secrets], verbs: ['*']}";
        String mayGrant =
                secrets + ", {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [bind, escalate]}";
        String mayLook = mayGrant + ", {apiGroups: [''], resources: [configmaps, services], verbs: [get]}";
        String ownRights = BINDING.formatted("more", "", "dev") + "\n---\n"
                + ROLE.formatted("more", "{apiGroups: [''], resources: [configmaps, services], verbs: ['*']}")
                + "\n---\n";
        String service = "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {clusterIP: None}}";
        return Stream.of(
                Arguments.of("allowed", secrets, APP),
                Arguments.of(
                        "role-not-found",
                        secrets,
                        APP.replace("annotations: {}", "annotations: {helm.sh/hook: pre-install}")),
                Arguments.of("verb-missing", READS_PODS + ", " + WRITES_RBAC, APP),
                Arguments.of(
                        "verb-missing", mayLook, ownRights + "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"),
                Arguments.of("allowed", mayLook, ownRights + service),
                Arguments.of("verb-missing", mayGrant, ownRights + service));
    }

    @ParameterizedTest
    @MethodSource("charts")
    void helmMeetsWhatIsPredicted(String verdict, String held, String objects) throws IOException {
        String real = predictAndInstall(verdict, held, objects);
        // Helm can use a right that it has just bound before the authorizer's cache has it. Each try starts afresh.
        for (int triesLeft = 3;
                triesLeft > 0 && verdict.equals("allowed") && real.equals("verb-missing");
                triesLeft--) {
            real = predictAndInstall(verdict, held, objects);
        }

        assertThat(real).isEqualTo(verdict);
    }

    /** Checks the prediction, and returns what Helm then meets. */
    private String predictAndInstall(String verdict, String held, String objects) throws IOException {
        try (Cluster cluster = withActor(held)) {
            Shell shell = cluster.shell().at(folder).with("HELM_CACHE_HOME", folder.resolve("cache"));
            assumeTrue(shell.run("sh", "-c", "helm version --short").out().startsWith("v4"), "needs Helm 4");
            Files.writeString(
                    Files.createDirectories(folder.resolve("chart/templates")).resolve("all.yaml"),
                    objects.replace("{apiVersion", "# flow style\n{apiVersion"));
            Files.writeString(folder.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");

            Result predicted = shell.secperm(
                    "explain",
                    "apply",
                    "-f",
                    "chart/templates",
                    "--live",
                    "--actor",
                    "dev",
                    "--applier",
                    "helm",
                    "-n",
                    cluster.namespace(),
                    "-o",
                    "json");

            assertThat(predicted.findings().stream().findFirst().orElse("allowed"))
                    .isEqualTo(verdict);
            return GeneratedRbacIT.verdict(
                    shell.run("helm", "install", "app", "./chart", "--kube-as-user", "dev", "-n", cluster.namespace()));
        }
    }

    private static Cluster withActor(String rules) {
        Cluster cluster = new Cluster();
        cluster.apply(ROLE.formatted("dev", rules) + "\n---\n" + BINDING.formatted("dev", "", "dev"));
        return cluster;
    }
}
