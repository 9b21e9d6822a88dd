package dev.secperm.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real Python and Node are denied a file, and their own words must lead to the cause. */
@ResourceLock(value = Lane.CLUSTER, mode = ResourceAccessMode.READ)
@ResourceLock(Lane.OTHER_PROGRAMS)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.programs", matches = ".+")
class DeniedScriptsIT {
    @AutoClose
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = new Cluster();
        cluster.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
        cluster.kubectl("create", "configmap", "c", "--from-literal=app.conf=x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            python-read  | open('/my keys/key')                            | file-unreadable /my keys/key
            python-write | open('app.conf', 'a')                           | directory-unwritable /conf/app.conf
            python-temp  | import tempfile; tempfile.mkdtemp()             | directory-unwritable /tmp
            node-read    | fs.readFileSync('/my keys/key')                 | file-unreadable /my keys/key
            node-write   | fs.appendFileSync('app.conf', 'x')              | directory-unwritable /conf/app.conf
            node-temp    | fs.mkdtempSync(path.join(os.tmpdir(), 'app'))   | directory-unwritable /tmp
            """)
    void theCauseIsFoundInTheLogAndInTheSameTextPasted(String name, String script, String finding) {
        ObjectNode spec = (name.startsWith("python")
                        ? HostPrograms.spec("$P/python/bin/python", "-c", script)
                        : HostPrograms.spec("$P/nodejs/bin/node", "-e", script))
                .put("restartPolicy", "Never");
        spec.withArray("/volumes")
                .add(
                        Json.yaml(
                                "{name: s, secret: {secretName: s, defaultMode: 292, items: [{key: key, path: key, mode: 256}, {key: key, path: open}]}}"))
                .add(Json.yaml("{name: c, configMap: {name: c}}"));
        spec.withArray("/containers/0/volumeMounts")
                .add(Json.yaml("{name: s, mountPath: /my keys}"))
                .add(Json.yaml("{name: c, mountPath: /conf}"));
        spec.withObject("/containers/0")
                .put("workingDir", "/conf")
                .set("securityContext", Json.yaml("{runAsUser: 1000, runAsGroup: 1000, readOnlyRootFilesystem: true}"));
        ObjectNode pod = Json.yaml("{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}}")
                .set("spec", spec);
        cluster.apply(pod);
        cluster.await("pod/" + name, ".status.phase == \"Failed\"");
        String log = cluster.kubectl("logs", name);
        String errors = ".findings[] | select(.severity == \"error\") | .id + \" \" + .path";

        assertThat(cluster.explain("pod", name, "-o", "json").texts(errors))
                .as(log)
                .containsExactly(finding);
        assertThat(cluster.shell()
                        .reading(pod)
                        .secperm("explain", "-f", "-", "--error", log, "-o", "json")
                        .texts(errors))
                .containsExactly(finding);
    }

    @Test
    void observingFindsTheDirectoryOfTheImageThatDenies() {
        cluster.apply("""
                {apiVersion: v1, kind: Pod, metadata: {name: observed}, spec: {terminationGracePeriodSeconds: 0,
                 containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sleep, "999"], securityContext: {runAsUser: 1000, runAsGroup: 1000}}]}}
                """);
        cluster.awaitRunning("observed");

        Result report = cluster.explain(
                "pod", "observed", "--observe", "--error", "mkdir /etc/app: permission denied", "-o", "json");

        assertThat(report.exits(1).findings()).containsExactly("directory-unwritable");
        assertThat(report.texts(".findings[].because[].text"))
                .anyMatch(cause -> cause.startsWith("stat in the container shows 0755 0:0"));
    }

    @Test
    void observingKeepsThePoliciesThatAreGiven() {
        cluster.apply("""
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
                 spec: {containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sleep, "999"]}]}}}}
                """);
        cluster.await("pods", "any(.items[]; .metadata.labels.app == \"web\")");
        String policy =
                "{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: restricted}}}";

        assertThat(cluster.shell()
                        .reading(cluster.fill(policy))
                        .secpermOnce(
                                "explain",
                                "deploy/web",
                                "-n",
                                cluster.namespace(),
                                "--observe",
                                "--given",
                                "-",
                                "-o",
                                "json")
                        .findings())
                .containsExactly("admission-refused");
    }
}
