package dev.secperm.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.SeenFiles;
import dev.secperm.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Predicts the files and the entrypoints of generated images, then runs them on a real kubelet. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.loadImages", matches = ".+")
class GeneratedImagesIT {
    /** Reports each path's mode and owner, and whether it can be read and written. It removes what it creates. */
    private static final String PROBE = """
            printf '{"pod":"%s","uid":%s,"gid":%s,"groups":[%s],"files":[' $HOSTNAME $(id -u) $(id -g) $(id -G | busybox xargs -n1 | busybox sort -nu | busybox paste -sd,)
            for p; do
              printf '%s{"path":"%s",' "$comma" $p; comma=, r=false w=false
              case $(stat -L $p 2>&1) in
                *denied*) printf '"hidden":true}'; continue ;;
                *"No such"*) printf '"missing":true}'; continue ;;
              esac
              if [ -d $p ]; then
                (cd $p && ls) >/dev/null 2>&1 && r=true
                mkdir $p/probe 2>/dev/null && w=true && rmdir $p/probe
              else
                cat $p >/dev/null 2>&1 && r=true
                (: >>$p) 2>/dev/null && w=true
              fi
              printf '"mode":"%04d","uid":%s,"gid":%s,"readable":%s,"writable":%s}' $(stat -Lc '%a %u %g' $p) $r $w
            done
            echo ']}'
            """;

    /** A script may also fail for want of a directory, which is no matter of permissions. */
    private static final Pattern DENIAL = Pattern.compile("Permission denied|not permitted|Read-only");

    @AutoClose
    private static Cluster cluster;

    private static Path layout;
    private static final List<ObjectNode> PODS = new ArrayList<>();
    private static final Map<String, String> SCRIPTS = new HashMap<>();

    @BeforeAll
    static void runEachPodWithAProbeAndWithItsEntrypoint(@TempDir Path folder) throws IOException {
        cluster = new Cluster();
        ImageGenerator generator = new ImageGenerator(Long.parseLong(Settings.required("seed")));
        OciLayout images =
                new OciLayout(Files.readAllBytes(Path.of(Settings.required("programs"), "debian/bin/busybox")));
        for (int i = 0; i < Integer.parseInt(Settings.required("pods")) / 2; i++) {
            ObjectNode image = generator.image("lab.local/" + cluster.namespace() + ":" + i);
            images.add(image);
            PODS.add(generator.pod("p" + i, image.get("name").asText()));
            SCRIPTS.put("p" + i, image + "\n" + PODS.get(i));
        }
        layout = cluster.load(images, folder);
        for (ObjectNode pod : PODS) {
            ObjectNode probed = pod.deepCopy();
            ArrayNode command = probed.withArray("/spec/containers/0/command")
                    .add("sh")
                    .add("-c")
                    .add(PROBE.replace("$HOSTNAME", pod.at("/metadata/name").asText()))
                    .add("probe");
            ImageGenerator.PATHS.forEach(command::add);
            probed.withObject("/metadata").put("name", pod.at("/metadata/name").asText() + "-probe");
            cluster.apply(Json.list(List.of(pod, probed)));
        }
        cluster.await("pods", "[.items[].status.phase | IN(\"Succeeded\", \"Failed\")] | all");
    }

    @Test
    void everyPathIsWhatTheContainerSaw() {
        List<JsonNode> seen = PODS.stream()
                .map(pod -> Json.parse(
                        cluster.kubectl("logs", pod.at("/metadata/name").asText() + "-probe")))
                .toList();
        ObjectNode idle = Json.list(PODS).deepCopy();
        idle.get("items")
                .forEach(pod -> ((ObjectNode) pod)
                        .withArray("/spec/containers/0/command")
                        .add("sleep")
                        .add("1"));

        JsonNode report = explain(idle, ImageGenerator.PATHS.stream().map(path -> "--path=" + path));

        assertThat(SeenFiles.differences(report, seen).stream()
                        .map(line -> line + "\n" + SCRIPTS.get(line.split(":")[0])))
                .isEmpty();
    }

    @Test
    void anEntrypointFailsWhereAnErrorIsPredictedAndNeverUnannounced() {
        JsonNode report = explain(Json.list(PODS), Stream.of());
        List<String> failed =
                Json.texts(cluster.get("pods"), ".items[] | select(.status.phase == \"Failed\") | .metadata.name");
        String named = ".findings[] | select(.severity | IN(%s)) | .object | split(\"/\")[2]";
        List<String> errors = Json.texts(report, named.formatted("\"error\""));
        List<String> announced = Json.texts(report, named.formatted("\"error\", \"warning\""));

        assertThat(failed).hasSizeBetween(1, PODS.size() - 1);
        assertThat(SCRIPTS.keySet().stream()
                        .filter(pod -> failed.contains(pod)
                                ? !announced.contains(pod)
                                        && DENIAL.matcher(cluster.kubectl("logs", pod))
                                                .find()
                                : errors.contains(pod))
                        .map(pod -> pod + (failed.contains(pod) ? " failed: " : " ran: ") + cluster.kubectl("logs", pod)
                                + "\n" + SCRIPTS.get(pod)))
                .isEmpty();
    }

    private static JsonNode explain(JsonNode pods, Stream<String> flags) {
        return cluster.shell()
                .reading(pods)
                .secperm(Stream.concat(
                                Stream.of(
                                        "explain",
                                        "-f",
                                        "-",
                                        "--images",
                                        layout.toString(),
                                        "--fail-on",
                                        "never",
                                        "-o",
                                        "json"),
                                flags)
                        .toArray(String[]::new))
                .exits(0)
                .json();
    }
}
