package dev.secperm.plugin.images.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import okhttp3.Challenge;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Answers one repository's authentication challenges. It tries each login in turn, and last none at all, so that an
 * expired login does not block a public image.
 */
final class Authorizer {
    private static final int LONGEST_TOKEN = 128 << 10;

    private final Wire wire;
    private final HttpUrl registry;
    private final String scope;
    private final Supplier<List<RegistryLogin>> lookUp;
    private List<RegistryLogin> logins = List.of();
    private List<Challenge> challenges = List.of();
    private volatile Grant grant = new Grant(-1, null);

    /**
     * The Authorization header that one login yielded. Each is a new object, so a thread can tell if another has
     * renewed it.
     */
    private static final class Grant {
        private final int login;
        private final @Nullable String header;
        private volatile boolean worked;

        Grant(int login, @Nullable String header) {
            this.login = login;
            this.header = header;
        }
    }

    Authorizer(Wire wire, HttpUrl registry, String repository, Supplier<List<RegistryLogin>> lookUp) {
        this.wire = wire;
        this.registry = registry;
        this.scope = "repository:" + repository + ":pull";
        this.lookUp = lookUp;
    }

    HttpUrl registry() {
        return registry;
    }

    Wire.Answer send(Request request) throws IOException {
        for (int renewals = 0; ; ) {
            Grant used = grant;
            Wire.Answer answer = wire.send(
                    registry,
                    used.header == null
                            ? request
                            : request.newBuilder()
                                    .header("Authorization", used.header)
                                    .build());
            // A challenge from where a redirect led is not answered.
            if ((answer.code() != 401 && (answer.code() != 403 || used.header == null)) || !answer.cameFrom(registry)) {
                used.worked |= answer.code() == 200;
                return answer;
            }
            answer.close();
            // A token that has worked may have expired.
            advance(
                    used,
                    used.worked && used.login >= 0 && renewals++ == 0 ? used.login : used.login + 1,
                    answer.response().challenges());
        }
    }

    private synchronized void advance(Grant used, int firstLogin, List<Challenge> asked) throws IOException {
        if (grant != used) {
            return;
        } else if (logins.isEmpty()) {
            logins = Lists.plus(lookUp.get().stream().distinct().toList(), RegistryLogin.ANONYMOUS);
        }
        challenges = !asked.isEmpty() ? asked : !challenges.isEmpty() ? challenges : challengesAtTop();
        for (int i = firstLogin; i < logins.size(); i++) {
            String header = header(logins.get(i));
            if (header != null) {
                grant = new Grant(i, header);
                return;
            }
        }
        throw new Unreadable(Wire.name(registry)
                + (logins.size() == 1
                        ? " wants a login for it, or has no such image; try `docker login` or --pull-secrets"
                        : " refuses your login for it, or has no such image"));
    }

    /** Asks {@code /v2/} for the challenge, since some registries send it only there. */
    private List<Challenge> challengesAtTop() throws IOException {
        try (Wire.Answer answer =
                wire.send(registry, new Request.Builder().url(registry + "v2/").build())) {
            return answer.cameFrom(registry) ? answer.response().challenges() : List.of();
        }
    }

    private @Nullable String header(RegistryLogin login) throws IOException {
        for (Challenge challenge : challenges) {
            if (challenge.scheme().equalsIgnoreCase("Bearer")) {
                return bearer(challenge, login);
            }
        }
        return login.equals(RegistryLogin.ANONYMOUS)
                        || !Lists.any(
                                challenges, challenge -> challenge.scheme().equalsIgnoreCase("Basic"))
                ? null
                : login.basic();
    }

    /**
     * Gets a token. The scope in the challenge is ignored, so that a registry cannot ask for a wider token than a pull
     * needs.
     */
    private @Nullable String bearer(Challenge challenge, RegistryLogin login) throws IOException {
        HttpUrl realm = HttpUrl.parse(Objects.toString(challenge.realm(), ""));
        if (realm == null) {
            throw new Unreadable(Wire.name(registry) + " asks for a token, and names no place to get it");
        }
        String service = Objects.toString(challenge.authParams().get("service"), "");
        String posted = !login.isToken()
                ? null
                : token(new Request.Builder()
                        .url(realm)
                        .post(new FormBody.Builder()
                                .add("grant_type", "refresh_token")
                                .add("refresh_token", login.secret())
                                .add("service", service)
                                .add("scope", scope)
                                .add("client_id", "secperm")
                                .build()));
        Request.Builder get = new Request.Builder()
                .url(realm.newBuilder()
                        .setQueryParameter("service", service)
                        .setQueryParameter("scope", scope)
                        .build());
        return posted != null
                ? posted
                : token(login.equals(RegistryLogin.ANONYMOUS) ? get : get.header("Authorization", login.basic()));
    }

    private @Nullable String token(Request.Builder request) throws IOException {
        try (Wire.Answer answer = wire.send(registry, request.build())) {
            if (answer.code() >= 500) {
                throw new Unreadable("the token service of " + Wire.name(registry) + " answers " + answer.code());
            }
            Mapping reply = JsonReader.objectOrEmpty(
                    answer.code() == 200 ? new String(answer.body().readNBytes(LONGEST_TOKEN), UTF_8) : "");
            String token = reply.text("token", "").isEmpty() ? reply.text("access_token", "") : reply.text("token", "");
            return token.matches("[!-~]+") ? "Bearer " + token : null;
        }
    }
}
