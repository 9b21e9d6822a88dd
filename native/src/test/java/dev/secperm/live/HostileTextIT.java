package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What users and their programs wrote stays text, and stays out of reports where it may be secret. */
@ResourceLock(Lane.CLUSTER)
class HostileTextIT {
    @Test
    void aCrashLoopsLogGivesItsPathAndNothingElse() {
        try (Cluster cluster = new Cluster()) {
            cluster.apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {token: hunter2}}");
            cluster.apply("""
                {apiVersion: v1, kind: Pod, metadata: {name: loop}, spec: {securityContext: {runAsUser: 1000}, volumes: [{name: s, secret: {secretName: s}}],
                 containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, terminationMessagePolicy: FallbackToLogsOnError, volumeMounts: [{name: s, mountPath: /s}],
                  readinessProbe: {exec: {command: ["false"]}}, command: [sh, -c, 'echo "token $(cat /s/token): $(mkdir /bin/cache 2>&1)"; exit 1']}]}}""");
            cluster.await("pod/loop", ".status.containerStatuses[0].state.waiting.reason == \"CrashLoopBackOff\"");

            for (String format : List.of("wide", "json", "sarif")) {
                Result result = cluster.shell()
                        .run(Settings.product(), "explain", "pod", "loop", "-n", cluster.namespace(), "-o", format)
                        .exits(1);
                assertThat(result.out())
                        .contains("uid 1000 was denied /bin/cache, which belongs to the image", "access-denied");
                assertThat(result.out() + result.err()).doesNotContain("hunter2", "can't create");
            }
        }
    }

    @Test
    void aPrivateCopyTakesAnyPathAsText(@TempDir Path folder) throws IOException {
        String path = "/k 'a' \"b\" `exit 1` $HOME; {{ x }}\n\u001b[2J/key";
        ObjectNode pod = Json.yaml("""
            {apiVersion: v1, kind: Pod, metadata: {name: odd}, spec: {securityContext: {runAsUser: 999, fsGroup: 999}, volumes: [{name: s, secret: {secretName: s, defaultMode: 256, items: [{key: key, path: key}]}}],
             containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sleep, "3600"], volumeMounts: [{name: s}], readinessProbe: {exec: {command: [psql]}}, env: [{name: PGPASSFILE}]}]}}""");
        pod.withObject("/spec/containers/0/volumeMounts/0").put("mountPath", path.replace("/key", ""));
        pod.withObject("/spec/containers/0/env/0").put("value", path);
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl("create", "secret", "generic", "s", "--from-literal=key=x");
            Files.writeString(folder.resolve("it's $(here).json"), cluster.fill(pod));
            Shell shell =
                    Shell.in(folder).withOnPath(Path.of(Settings.product()).getParent());

            String report = shell.secperm("explain", "-f", "it's $(here).json").out();
            String command = Pattern.compile("`(kubectl secperm fix .*)` shows")
                    .matcher(report)
                    .results()
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(report))
                    .group(1);
            shell.run("sh", "-c", command + " --write --unsafe").exits(0);
            cluster.apply(Json.parse(Files.readString(folder.resolve("it's $(here).json"))));
            cluster.awaitRunning("odd");

            assertThat(report).doesNotContain("\u001b");
            assertThat(cluster.kubectl("exec", "odd", "--", "stat", "-c", "%a %u", path))
                    .matches("[46]00 999\n");
        }
    }
}
