package dev.secperm.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real mongod, ssh and PostgreSQL, in pods, must accept a key exactly when secperm says that they will. */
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
}
