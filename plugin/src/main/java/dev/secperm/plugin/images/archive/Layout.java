package dev.secperm.plugin.images.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.images.content.Blobs;
import dev.secperm.plugin.images.content.Digest;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.Layer;
import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.content.StoredImage;
import dev.secperm.plugin.images.content.Unreadable;
import dev.secperm.workload.UnixPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The images in an OCI layout or an archive of {@code docker save}. Like containerd, it prefers the first form. */
public final class Layout {
    private static final List<String> NAMES = List.of("io.containerd.image.name", "org.opencontainers.image.ref.name");
    private static final Pattern HEX = Pattern.compile("[0-9a-f]{64}");

    private final Members members;
    private final boolean oci;
    private final List<Mapping> entries;

    public Layout(Path path) throws IOException {
        this.members = Members.at(path);
        this.oci = members.size("/index.json") >= 0;
        if (!oci && members.size("/manifest.json") < 0) {
            throw new Unreadable(
                    "it has no index.json or manifest.json, so it is neither an OCI layout nor from `docker save`");
        }
        String json =
                new String(ImageManifests.read(() -> members.open(oci ? "/index.json" : "/manifest.json")), UTF_8);
        this.entries = JsonReader.object((oci ? json : "{\"manifests\":" + json + "}").getBytes(UTF_8))
                .mappings("manifests");
    }

    /** Null if no image has this name or, where the name has one, this digest. */
    public @Nullable StoredImage named(ImageName name, ImageManifests manifests, Platform platform) throws IOException {
        Digest digest = Digest.parse(name.digest());
        if (digest != null) {
            return blobs(Map.of()).mayHave(digest) ? manifests.image(blobs(Map.of()), digest, platform) : null;
        }
        return image(
                Lists.filter(
                        entries,
                        entry -> Lists.any(
                                names(entry), its -> ImageName.parse(its).equals(name))),
                manifests,
                platform);
    }

    /** The image that has this tag and no repository, as skopeo and buildah write it, or has no name at all. */
    public @Nullable StoredImage nameless(ImageName name, ImageManifests manifests, Platform platform)
            throws IOException {
        List<Mapping> tagged = Lists.filter(entries, entry -> names(entry).equals(List.of(name.tag())));
        return tagged.isEmpty() && !Lists.any(entries, entry -> Lists.any(names(entry), its -> its.matches(".*[:/].*")))
                ? sole(manifests, platform)
                : image(tagged, manifests, platform);
    }

    /** Null unless it holds one image, for one platform or several. */
    public @Nullable StoredImage sole(ImageManifests manifests, Platform platform) throws IOException {
        long builds = entries.stream()
                .map(entry -> entry.text("digest", entry.text("Config", "")))
                .distinct()
                .count();
        boolean onePerPlatform = !Lists.any(entries, entry -> !entry.has("platform"))
                && entries.stream()
                                .map(entry -> JsonWriter.text(entry.mapping("platform")))
                                .distinct()
                                .count()
                        == builds;
        return builds == 1 || onePerPlatform ? image(entries, manifests, platform) : null;
    }

    private List<String> names(Mapping entry) {
        return oci
                ? NAMES.stream()
                        .map(entry.mapping("annotations")::text)
                        .filter(Objects::nonNull)
                        .limit(1)
                        .toList()
                : entry.texts("RepoTags");
    }

    private @Nullable StoredImage image(List<Mapping> chosen, ImageManifests manifests, Platform platform)
            throws IOException {
        Blobs blobs = blobs(Map.of());
        return chosen.isEmpty()
                ? null
                : oci
                        ? manifests.image(blobs, ImageManifests.choose(blobs, chosen, platform), platform)
                        : saved(chosen.get(0), manifests);
    }

    /**
     * Reads an image of {@code docker save}. Its manifest has no layer digests, so the configuration's diff_ids verify
     * them.
     */
    private StoredImage saved(Mapping entry, ImageManifests manifests) throws IOException {
        String file = UnixPaths.absolute("/" + entry.text("Config", ""));
        Matcher hex = HEX.matcher(file);
        Digest id = hex.find() ? new Digest("sha256", hex.group()) : Digest.of(ImageManifests.read(() -> open(file)));
        Mapping config = manifests.document(id, () -> open(file));
        List<String> digests = config.mapping("rootfs").texts("diff_ids");
        List<String> files = Lists.map(entry.texts("Layers"), name -> UnixPaths.absolute("/" + name));
        if (digests.size() != files.size()) {
            throw new Unreadable("its configuration and manifest.json disagree on its layers");
        }
        Map<Digest, String> names = new HashMap<>();
        List<Layer> layers = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Digest digest = Digest.required(digests.get(i));
            layers.add(
                    new Layer(digest, members.size(names.merge(digest, files.get(i), (first, second) -> first)), true));
        }
        return StoredImage.of(id, config, layers, blobs(names));
    }

    private InputStream open(String name) throws IOException {
        if (members.size(name) < 0) {
            throw new Unreadable("its archive or layout lacks a file that its manifest names");
        }
        return members.open(name);
    }

    private Blobs blobs(Map<Digest, String> names) {
        return new Blobs() {
            @Override
            public InputStream manifest(Digest digest) throws IOException {
                return blob(digest);
            }

            @Override
            public InputStream blob(Digest digest) throws IOException {
                return open(name(digest));
            }

            @Override
            public boolean mayHave(Digest digest) {
                return members.size(name(digest)) >= 0;
            }

            @Override
            public List<Layer> readingOrder(List<Layer> layers) {
                return layers.stream()
                        .filter(layer -> members.place(name(layer.digest())) >= 0)
                        .sorted(Comparator.comparingInt(layer -> members.place(name(layer.digest()))))
                        .toList();
            }

            private String name(Digest digest) {
                return names.getOrDefault(digest, "/blobs/" + digest.algorithm() + "/" + digest.hex());
            }
        };
    }
}
