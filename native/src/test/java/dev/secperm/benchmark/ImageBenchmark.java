package dev.secperm.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.OciLayout;
import dev.secperm.harness.PackagedImages;
import dev.secperm.harness.RealRegistry;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Times the binary on an image in a real registry, and prints a table of docs/performance.md. It needs crane. */
@Isolated
class ImageBenchmark {
    @Test
    void measure(@TempDir Path folder) throws IOException, InterruptedException {
        Path programs = Path.of(Settings.required("programs"));
        Shell shell = Shell.in(folder).with("XDG_CACHE_HOME", folder.resolve("cache"));
        shell.run("tar", "-cf", "conda.tar", "-C", programs.toString(), "mongodb")
                .exits(0);
        OciLayout layout = PackagedImages.add(
                new OciLayout(),
                "nginx",
                "1",
                List.of(
                        Files.readAllBytes(programs.resolve("postgresql.tar")),
                        Files.readAllBytes(programs.resolve("redis-server.tar")),
                        Files.readAllBytes(folder.resolve("conda.tar"))));
        try (RealRegistry registry = new RealRegistry(folder, false)) {
            registry.push(layout, "app");
            String image = registry.host() + "/app:1";
            Files.writeString(
                    folder.resolve("pod.yaml"),
                    "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: '" + image
                            + "', securityContext: {readOnlyRootFilesystem: true}}]}}");
            String explain = Settings.required("binary") + " explain -f pod.yaml --fail-on never";
            Comparison table = new Comparison(shell, "Peer");
            table.addCommands(
                    "Cold, "
                            + layout.blobs().values().stream()
                                            .mapToLong(blob -> blob.length)
                                            .sum()
                                    / 1_000_000 + " MB in gzip, beside `crane export - \\| tar -t`",
                    "sh -c 'rm -rf cache; exec " + explain + " --pull'",
                    "sh -c 'crane export " + image + " - | tar -t'",
                    5);
            // The manifest, the configuration and every layer.
            assertThat(folder.resolve("cache/secperm/images").toFile().list())
                    .hasSameSizeAs(layout.blobs().keySet());
            table.addCommands("Warm, beside a run without `--pull`", explain + " --pull", explain, 100);
            table.print("image-benchmark.md");
        }
    }
}
