package dev.secperm.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.live.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installs the plugin into an empty folder in each documented way, and uses it through kubectl. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class InstallIT {
    @AutoClose
    private static Cluster cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = Fixtures.withDemo();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jvm", "*_*"})
    void fromAnArchive(String platform) throws IOException {
        Shell.in(folder).run("tar", "-xzf", Archives.find(platform).toString()).exits(0);

        assertThat(folder.resolve("LICENSE")).exists();
        works(cluster.shell().at(folder).withOnPath(folder));
    }

    @Test
    void withKrew() throws IOException {
        Path archive = Files.copy(
                Archives.find("*_*"), folder.resolve(Archives.find("*_*").getFileName()));
        Shell shell = cluster.shell()
                .at(folder)
                .with("KREW_ROOT", folder.resolve("krew"))
                .with("KREW_NO_UPGRADE_CHECK", "1")
                .withOnPath(folder.resolve("krew/bin"));
        assumeTrue(shell.run("kubectl", "krew", "version").exit() == 0, "needs krew");
        Archives.index(folder);
        // krew wants a default index to exist, even for a local manifest.
        shell.run("git", "init", "--quiet", "krew/index/default").exits(0);

        shell.run("kubectl", "krew", "install", "--manifest=secperm.yaml", "--archive=" + archive)
                .exits(0);

        works(shell);
    }

    @Test
    void fromAClone() throws IOException {
        Shell.in(folder)
                .run("git", "clone", "--quiet", Settings.root().toUri().toString(), "secperm")
                .exits(0);
        Path bin = Files.createDirectory(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("kubectl-secperm"), folder.resolve("secperm/plugin/bin/kubectl-secperm"));
        Shell shell = cluster.shell().at(folder).withOnPath(bin);

        Result first = shell.run(
                        "kubectl", "secperm", "explain", "-f", "secperm/examples/mongodb-keyfile.yaml", "-o", "json")
                .exits(1);

        assertThat(first.findings()).containsExactly("program-refuses");
        assertThat(first.err()).startsWith("Building secperm");
        works(shell);
    }

    private static void works(Shell shell) {
        Result explained = shell.run("kubectl", "secperm", "explain", "pod", "demo", "-n", cluster.namespace())
                .exits(0);
        assertThat(explained.out()).contains("you asked for 0400, but fsGroup makes it 0440");
        assertThat(explained.err()).isEmpty();

        shell.run("kubectl", "secperm", "completion", "--install").exits(0);
        assertThat(shell.run("kubectl", "__complete", "secperm", "explain", "-n", cluster.namespace(), "pod", "d")
                        .out())
                .isEqualTo("demo\n:4\n");
    }
}
