package dev.secperm.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Optional;

/** The Maven properties that say what to test. A test that needs one which is not set is skipped. */
public final class Settings {
    private Settings() {}

    public static Path root() {
        return Path.of(required("root"));
    }

    public static Path launcher() {
        return root().resolve("plugin/bin/kubectl-secperm");
    }

    /** For a command that changes something, and so can run only once: the binary if there is one. */
    public static String product() {
        return optional("binary").orElse(launcher().toString());
    }

    public static Optional<String> optional(String name) {
        return Optional.ofNullable(System.getProperty("secperm." + name)).filter(value -> !value.isBlank());
    }

    public static String required(String name) {
        assumeTrue(optional(name).isPresent(), "needs -Dsecperm." + name);
        return optional(name).orElseThrow();
    }
}
