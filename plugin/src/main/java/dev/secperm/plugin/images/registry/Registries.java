package dev.secperm.plugin.images.registry;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.content.Digest;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.Once;
import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.content.StoredImage;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Finds images in their registries. */
public final class Registries implements AutoCloseable {
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]{0,253}|\\[[0-9a-fA-F:]{2,45}])(?::[0-9]{1,5})?");
    private static final Pattern PATH = Pattern.compile("(?!.*(?:^|/)[./])[a-z0-9._/-]{1,255}");
    private static final Pattern TAG = Pattern.compile("(?:\\w[\\w.-]{0,127})?");

    private final Wire wire;
    private final Mirrors mirrors;
    private final CredentialFiles files;
    private final ImageManifests manifests;
    private final Once<String, HttpUrl> bases = new Once<>();
    private final Once<Client, Repository> repositories = new Once<>();
    private final Once<Client, Authorizer> authorizers = new Once<>();

    private record Client(String location, List<RegistryLogin> pullSecrets) {}

    public Registries(Host host, Mirrors mirrors, ImageManifests manifests, Consumer<String> notes) {
        this.wire = new Wire(host);
        this.mirrors = mirrors;
        this.files = new CredentialFiles(host, notes);
        this.manifests = manifests;
    }

    /**
     * Gets the image, or the build of it that a pod runs.
     *
     * @param running the pod's {@code imageID}, or empty. Its repository may not be the pod's, which is tried first
     */
    public StoredImage find(ImageName name, String running, Platform platform, List<Mapping> pullSecrets)
            throws IOException {
        ImageName reported = ImageName.parse(running.replaceFirst("^[a-z-]+://", ""));
        try {
            return findIn(name, running, platform, pullSecrets);
        } catch (Unreadable first) {
            if (reported.digest().isEmpty()
                    || !reported.registry().equals(name.registry())
                    || reported.repository().equals(name.repository())) {
                throw first;
            }
            return findIn(reported, "", platform, pullSecrets);
        }
    }

    private StoredImage findIn(ImageName stated, String running, Platform platform, List<Mapping> pullSecrets)
            throws IOException {
        ImageName name = mirrors.apply(stated);
        if (!HOST.matcher(name.registry()).matches()
                || !PATH.matcher(name.repository()).matches()
                || !TAG.matcher(name.tag()).matches()
                || (name.tag() + name.digest()).isEmpty()) {
            throw new Unreadable("that is not a valid image name");
        }
        Client client = new Client(name.location(), PullSecrets.of(pullSecrets, name));
        Repository repository =
                repositories.get(client, () -> new Repository(name.repository(), () -> authorizer(client, name)));
        String pinned = !name.digest().isEmpty() || !running.contains("@")
                ? name.digest()
                : running.substring(running.indexOf('@') + 1);
        StoredImage image = manifests.image(
                repository,
                pinned.isEmpty() ? repository.resolve(name.tag(), manifests) : Digest.required(pinned),
                platform);
        if (pinned.isEmpty()
                && !running.isEmpty()
                && !running.endsWith(image.id().hex())) {
            throw new Unreadable("the pod runs another build than the one that has this tag now");
        }
        return image;
    }

    @Override
    public void close() {
        wire.close();
    }

    private Authorizer authorizer(Client client, ImageName name) throws IOException {
        String registry = name.registry().isEmpty() ? "registry-1.docker.io" : name.registry();
        return authorizers.get(
                client,
                () -> new Authorizer(
                        wire,
                        bases.get(registry, () -> wire.base(registry)),
                        name.repository(),
                        () -> Lists.join(client.pullSecrets(), files.of(name))));
    }
}
