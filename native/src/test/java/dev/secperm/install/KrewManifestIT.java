package dev.secperm.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Lane.OFFLINE)
class KrewManifestIT {
    @Test
    void followsKrewsRulesForEveryPlatform(@TempDir Path folder) throws IOException {
        for (String platform : List.of("jvm", "linux_amd64", "darwin_arm64", "windows_amd64")) {
            Files.writeString(folder.resolve(Archives.name(platform)), platform);
        }

        Archives.index(folder);

        JsonNode manifest = Json.yaml(Files.readString(folder.resolve("secperm.yaml")));
        assertThat(Shell.in(folder)
                        .run("sha256sum", "--check", "checksums.txt")
                        .exits(0)
                        .out())
                .hasLineCount(4);
        assertThat(manifest.at("/metadata/name").asText()).isEqualTo("secperm");
        assertThat(manifest.at("/spec/version").asText()).matches("v\\d+\\.\\d+\\.\\d+(-.+)?");
        assertThat(manifest.at("/spec/shortDescription").asText())
                .hasSizeBetween(1, 50)
                .hasLineCount(1);
        assertThat(Json.texts(manifest, ".spec.platforms[] | [.selector.matchLabels[], .bin] | join(\" \")"))
                .containsExactly(
                        "darwin arm64 kubectl-secperm",
                        "linux amd64 kubectl-secperm",
                        "windows amd64 kubectl-secperm.exe");
        assertThat(Json.texts(manifest, ".spec.platforms[] | .sha256 + \"  \" + (.uri | split(\"/\") | last)"))
                .isSubsetOf(Files.readAllLines(folder.resolve("checksums.txt")));
    }
}
