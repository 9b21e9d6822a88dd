package dev.secperm.plugin.kubeconfig;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An Authorization header, a client certificate with its key (both PEM), both or neither. */
public record Login(
        @Nullable String authorization,
        @Nullable String certificate,
        @Nullable String key,
        @Nullable Renewal renewal) {
    static final Login ANONYMOUS = new Login(null, null, null);

    /** How to get the next one, and when this one ends, if it says. */
    public record Renewal(Supplier<Login> next, Instant expires) {}

    public Login(@Nullable String authorization, @Nullable String certificate, @Nullable String key) {
        this(authorization, certificate, key, null);
    }

    static String bearer(String token) {
        return "Bearer " + token.strip();
    }

    public static String basic(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return "Login";
    }
}
