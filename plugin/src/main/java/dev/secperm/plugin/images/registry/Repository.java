package dev.secperm.plugin.images.registry;

import dev.secperm.plugin.images.content.Blobs;
import dev.secperm.plugin.images.content.Digest;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.Once;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import okhttp3.Request;

/** One repository of a registry. The {@code urls} of foreign layers are never fetched. */
final class Repository implements Blobs {
    private static final String MANIFESTS = String.join(
            ",",
            "application/vnd.oci.image.index.v1+json",
            "application/vnd.oci.image.manifest.v1+json",
            "application/vnd.docker.distribution.manifest.list.v2+json",
            "application/vnd.docker.distribution.manifest.v2+json");

    private final String path;
    private final Connector connector;
    private final Once<String, Digest> tags = new Once<>();

    /** Logs in lazily, so that no registry is contacted while the cache has all that is asked for. */
    interface Connector {
        Authorizer connect() throws IOException;
    }

    Repository(String path, Connector connector) {
        this.path = path;
        this.connector = connector;
    }

    /**
     * Resolves a tag with a HEAD request, which Docker Hub does not count as a pull. If that gives no digest, it uses
     * GET.
     */
    Digest resolve(String tag, ImageManifests manifests) throws IOException {
        return tags.get(tag, () -> {
            try (Wire.Answer answer = send("HEAD", "manifests/" + tag)) {
                Digest named = Digest.parse(Objects.toString(answer.response().header("Docker-Content-Digest"), ""));
                if (answer.code() == 404) {
                    throw refusal(answer, "such image");
                } else if (answer.code() == 200 && named != null) {
                    return named;
                }
            }
            byte[] content = ImageManifests.read(() -> get("manifests/" + tag, "such image"));
            Digest digest = Digest.of(content);
            manifests.document(digest, () -> new ByteArrayInputStream(content));
            return digest;
        });
    }

    @Override
    public InputStream manifest(Digest digest) throws IOException {
        return get("manifests/" + digest, "manifest " + digest.brief());
    }

    @Override
    public InputStream blob(Digest digest) throws IOException {
        return get("blobs/" + digest, "blob " + digest.brief());
    }

    private InputStream get(String rest, String what) throws IOException {
        Wire.Answer answer = send("GET", rest);
        if (answer.code() != 200) {
            answer.close();
            throw refusal(answer, what);
        }
        return answer.body();
    }

    private Wire.Answer send(String method, String rest) throws IOException {
        Authorizer authorizer = connector.connect();
        return authorizer.send(new Request.Builder()
                .url(authorizer.registry() + "v2/" + path + "/" + rest)
                .method(method, null)
                .header("Accept", rest.startsWith("blobs/") ? "*/*" : MANIFESTS)
                .build());
    }

    private static Unreadable refusal(Wire.Answer answer, String what) {
        return new Unreadable(Wire.name(answer.response().request().url())
                + (answer.code() == 404 ? " has no " + what : " answers " + answer.code()));
    }
}
