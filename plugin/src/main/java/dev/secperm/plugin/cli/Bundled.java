package dev.secperm.plugin.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Text that is packed into the program. */
final class Bundled {
    private Bundled() {}

    static String text(String name) {
        try (InputStream in =
                Objects.requireNonNull(Bundled.class.getResourceAsStream("/dev/secperm/plugin/" + name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
