package dev.secperm.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.PackagedImages;
import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Real nginx, PostgreSQL and Redis must fail where secperm says that they will, and run once it has fixed their pods. */
@ResourceLock(value = Lane.CLUSTER, mode = ResourceAccessMode.READ)
@ResourceLock(Lane.OTHER_PROGRAMS)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.loadImages", matches = ".+")
class PackagedImagesIT {
    private static final Pattern SERVING = Pattern.compile("start worker process \\d|[Rr]eady to accept connections");
    private static final Map<String, String> SECURITY = Map.of(
            "plain", "{}",
            "assigned", "{runAsUser: 1000650000, runAsGroup: 0}",
            "readonly", "{readOnlyRootFilesystem: true}",
            "dropped", "{capabilities: {drop: [ALL]}}",
            "all", "{runAsUser: 1000650000, runAsGroup: 0, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}");

    @AutoClose
    private static Cluster cluster;

    private static Shell shell;

    @BeforeAll
    static void loadTheImages(@TempDir Path folder) throws IOException {
        cluster = new Cluster();
        OciLayout layout = new OciLayout().packing(tar -> tar);
        for (String program : List.of("nginx", "redis-server", "postgresql")) {
            PackagedImages.add(layout, program, "lab.local/packaged/" + program + "-image:1", List.of());
        }
        cluster.load(layout, folder.resolve("layout"));
        shell = Shell.in(folder).with("XDG_CACHE_HOME", folder);
    }

    static Stream<Arguments> cases() {
        return Stream.of("nginx", "redis-server", "postgresql")
                .flatMap(program -> SECURITY.keySet().stream().sorted().map(setting -> Arguments.of(program, setting)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void itFailsAsPredictedAndRunsOnceFixed(String program, String setting) {
        String pod = """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s-%s}
                spec:
                  restartPolicy: Never
                  containers: [{name: app, image: "lab.local/packaged/%1$s-image:1", securityContext: %s}]
                """.formatted(program, setting, SECURITY.get(setting));
        Result report = secperm(pod, "explain");
        assertThat(serves(Json.yaml(pod))).as(report.out()).isEqualTo(setting.equals("plain"));
        report.exits(setting.equals("plain") ? 0 : 1);
        if (report.exit() == 1) {
            Result fixed = secperm(pod, "fix", "--unsafe", "-o", "yaml");
            ObjectNode cured = Json.yaml(fixed.exits(0).out());
            cured.withObject("/metadata").put("name", program + "-" + setting + "-fixed");

            secperm(fixed.out(), "explain").exits(0);
            assertThat(serves(cured))
                    .as(fixed.out()
                            + cluster.shell()
                                    .run(
                                            "kubectl",
                                            "logs",
                                            "-n",
                                            cluster.namespace(),
                                            program + "-" + setting + "-fixed"))
                    .isTrue();
        }
    }

    private static Result secperm(String pod, String... words) {
        return shell.reading(pod)
                .secperm(Stream.concat(Stream.of(words), Stream.of("-f", "-", "--images", "layout"))
                        .toArray(String[]::new));
    }

    private static boolean serves(JsonNode pod) {
        String name = pod.at("/metadata/name").asText();
        cluster.apply(pod);
        BooleanSupplier serving = () -> SERVING.matcher(cluster.shell()
                        .run("kubectl", "logs", "-n", cluster.namespace(), name, "-c", "app")
                        .out())
                .find();
        cluster.await(
                name + " to serve or fail",
                () -> serving.getAsBoolean()
                        || cluster.get("pod/" + name)
                                .at("/status/phase")
                                .asText()
                                .equals("Failed"));
        return serving.getAsBoolean();
    }
}
