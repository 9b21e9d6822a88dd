package dev.secperm.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Real mongod, ssh and PostgreSQL, in pods, must accept a key exactly when secperm says that they will. */
@ResourceLock(value = Lane.CLUSTER, mode = ResourceAccessMode.READ)
@ResourceLock(Lane.PROGRAMS)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.programs", matches = ".+")
class RealProgramsIT {
    @AutoClose
    private static Cluster cluster;

    private static RealProgram.Installation installation;

    @BeforeAll
    static void start(@TempDir Path folder) {
        installation = RealProgram.Installation.fromSettings();
        cluster = new Cluster();
        installation.createKeys(cluster, folder);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        MONGOD,   0,   ,    0400, true
        MONGOD,   0,   ,    0700, true
        MONGOD,   0,   ,    0440, false
        MONGOD,   0,   999, 0400, false
        MONGOD,   999, ,    0400, false
        MONGOD,   999, 999, 0400, false
        SSH,      0,   ,    0400, true
        SSH,      0,   ,    0644, false
        SSH,      0,   999, 0400, false
        SSH,      999, ,    0400, false
        SSH,      999, ,    0644, true
        SSH,      999, 999, 0400, true
        POSTGRES, 999, 999, 0400, true
        POSTGRES, 999, 999, 0640, true
        POSTGRES, 999, 999, 0660, false
        POSTGRES, 999, 999, 0644, false
        POSTGRES, 999, ,    0600, false
        """)
    void theProgramDoesWhatIsPredicted(RealProgram program, int uid, Integer fsGroup, String mode, boolean accepts) {
        String name = (program + "-" + uid + "-" + fsGroup + "-" + mode).toLowerCase(Locale.ROOT);
        ObjectNode pod = Json.yaml("{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}}");
        pod.set(
                "spec",
                program.spec(installation, uid, fsGroup, Integer.parseInt(mode, 8))
                        .put("restartPolicy", "Never"));
        cluster.apply(pod);

        Result report = cluster.shell()
                .reading(pod)
                .secperm("explain", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json");
        String log = program.awaitOutcome(cluster, name);
        cluster.kubectl("delete", "pod", name, "--now", "--wait=false");

        assertThat(program.accepted(log)).as(log).isEqualTo(accepts);
        assertThat(report.texts(".findings[] | select(.severity == \"error\" and .path == \"/keys/key\") | .id"))
                .hasSize(accepts ? 0 : 1);
        report.exits(accepts ? 0 : 1);
    }

    @ParameterizedTest
    @EnumSource(RealProgram.class)
    void aProgramThatAScriptHidesIsRecognisedByItsErrorMessage(RealProgram program) {
        String name = "hidden-" + program.name().toLowerCase(Locale.ROOT);
        ObjectNode spec = program.spec(installation, program == RealProgram.POSTGRES ? 999 : 0, null, 0644)
                .put("restartPolicy", "Never");
        ObjectNode container = spec.withObject("/containers/0");
        String hidden = Base64.getEncoder()
                .encodeToString(
                        String.join(" ", Json.texts(container, ".command[]")).getBytes(UTF_8));
        container.putArray("command").add("sh").add("-c").add("echo " + hidden + " | base64 -d | sh");
        ObjectNode pod = Json.yaml("{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}}")
                .set("spec", spec);
        cluster.apply(pod);
        cluster.await(
                "pod/" + name, "any(.status.containerStatuses[]?; .name == \"program\" and .state.terminated != null)");

        assertThat(cluster.shell()
                        .reading(pod)
                        .secperm("explain", "-f", "-", "-o", "json")
                        .findings())
                .doesNotContain("program-refuses");
        assertThat(cluster.explain("pod", name, "-o", "json")
                        .exits(1)
                        .texts(".findings[] | select(.id == \"program-refuses\") | .path"))
                .containsExactly("/keys/key");
        assertThat(cluster.shell()
                        .secperm("fix", "pod", name, "-n", cluster.namespace())
                        .err())
                .contains("fix: ")
                .doesNotContain("no fix");
        cluster.kubectl("delete", "pod", name, "--now", "--wait=false");
    }
}
