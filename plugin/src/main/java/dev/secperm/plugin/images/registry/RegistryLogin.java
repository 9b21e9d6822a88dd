package dev.secperm.plugin.images.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.kubeconfig.Login;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A user and a password for one registry. The user {@code <token>} marks an identity token, as Docker's helpers do. */
public record RegistryLogin(String user, String secret) {
    static final RegistryLogin ANONYMOUS = new RegistryLogin("", "");
    static final String TOKEN_USER = "<token>";

    /** Azure's registries mark a refresh token by this user. */
    private static final String NOBODY = "00000000-0000-0000-0000-000000000000";

    /** An entry of {@code auths}; null if it is empty, as it is where a helper has the secret. */
    static @Nullable RegistryLogin of(Mapping entry) {
        String[] pair = new String(
                        Base64.getMimeDecoder().decode(entry.text("auth", "").replace("=", "")), UTF_8)
                .split(":", 2);
        RegistryLogin login = pair.length == 2
                ? new RegistryLogin(pair[0], pair[1])
                : new RegistryLogin(entry.text("username", ""), entry.text("password", ""));
        return login.equals(ANONYMOUS) ? null : login;
    }

    boolean isToken() {
        return user.equals(TOKEN_USER) || user.equals(NOBODY);
    }

    String basic() {
        return Login.basic(user + ":" + secret);
    }

    @Override
    public String toString() {
        return "RegistryLogin";
    }
}
