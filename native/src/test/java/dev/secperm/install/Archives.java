package dev.secperm.install;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The release archives that this build made. */
final class Archives {
    static final String HOMEPAGE = "https://example.com/secperm";

    private Archives() {}

    static String name(String platform) {
        return "secperm_" + Settings.required("version") + "_" + platform + ".tar.gz";
    }

    static Path find(String platformGlob) throws IOException {
        assumeTrue(platformGlob.equals("jvm") || Settings.optional("binary").isPresent(), "needs -Pnative");
        try (var archives =
                Files.newDirectoryStream(Settings.root().resolve("native/target/dist"), name(platformGlob))) {
            return archives.iterator().next();
        }
    }

    static void index(Path folder) {
        Shell.inRoot()
                .run("native/release/index", folder.toString(), Settings.required("version"), HOMEPAGE)
                .exits(0);
    }
}
