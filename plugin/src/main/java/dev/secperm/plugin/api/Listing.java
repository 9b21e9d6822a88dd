package dev.secperm.plugin.api;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A list that has been asked for. Each page is requested while the one before it is read, and no page is kept whole. */
public final class Listing {
    private static final String PAGE_SIZE = "500";
    private static final int EXPIRED = 410;

    private final ApiClient api;
    private final ApiPath path;
    private final String accept;
    private @Nullable CompletableFuture<HttpResponse<byte[]>> next;
    private String token = "";

    Listing(ApiClient api, ApiPath path, String accept) {
        this.api = api;
        this.path = path.with("limit", PAGE_SIZE);
        this.accept = accept;
        this.next = api.get(this.path, accept);
    }

    /** Hands over each item, and returns the last reply without its items. */
    public Reply drain(Consumer<Mapping> items) {
        Reply reply;
        do {
            HttpResponse<byte[]> page = api.join(Objects.requireNonNull(next));
            next = null;
            reply = api.authenticated(new Reply(page.code(), read(page, items)));
        } while (next != null);
        return reply;
    }

    private Mapping read(HttpResponse<byte[]> page, Consumer<Mapping> items) {
        try {
            // If a token has expired, the refusal holds a new one, which continues from the same place in the current
            // list.
            return JsonReader.list(
                    page.body(),
                    metadata ->
                            follow(page.isSuccessful() || page.code() == EXPIRED ? metadata.text("continue", "") : ""),
                    items);
        } catch (BadInputException e) {
            next = null;
            return Mapping.EMPTY;
        }
    }

    private void follow(String continued) {
        if (!continued.isEmpty() && !continued.equals(token)) {
            token = continued;
            next = api.get(path.with("continue", token), accept);
        }
    }
}
