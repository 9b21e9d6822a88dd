package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Builds images in memory, from descriptions of the form {@code {name, config, layers, bare}}. */
public final class OciLayout {
    public static final String MEDIA = "application/vnd.oci.image.";

    private static final String TOOLS =
            "sh cat chgrp chmod chown cp cut echo env find grep id install ln ls mkdir mv printf rm rmdir sed sleep stat touch";

    private final Map<String, byte[]> blobs = new LinkedHashMap<>();
    private final Map<String, ObjectNode> tops = new LinkedHashMap<>();
    private final byte[] base;
    private UnaryOperator<byte[]> packing = OciLayout::gzip;

    /** The programs in /bin are stand-ins. */
    public OciLayout() {
        this("\177ELF".getBytes(UTF_8));
    }

    public OciLayout(byte[] busybox) {
        Tar tar = new Tar()
                .add("d 0755 0:0 bin", new byte[0])
                .add("d 1777 0:0 tmp", new byte[0])
                .add("f 0755 0:0 bin/busybox", busybox);
        Stream.of(TOOLS.split(" ")).forEach(tool -> tar.add("l 0777 0:0 bin/" + tool, "busybox".getBytes(UTF_8)));
        this.base = tar.bytes();
    }

    public OciLayout packing(UnaryOperator<byte[]> other) {
        packing = other;
        return this;
    }

    public OciLayout addAll(JsonNode images) {
        images.forEach(this::add);
        return this;
    }

    /** Unless it is bare, an image starts with a layer of /bin and /tmp. */
    public OciLayout add(JsonNode image) {
        List<byte[]> layers = new ArrayList<>(image.path("bare").asBoolean() ? List.of() : List.of(base));
        image.path("layers").forEach(entries -> layers.add(Tar.of(entries).bytes()));
        return add(image.get("name").asText(), image.path("config"), layers);
    }

    public OciLayout add(String name, JsonNode process, List<byte[]> layers) {
        ObjectNode config = Json.yaml(
                "{architecture: amd64, os: linux, config: {Env: [PATH=/bin]}, rootfs: {type: layers, diff_ids: []}}");
        process.properties().forEach(field -> config.withObject("/config").set(field.getKey(), field.getValue()));
        ObjectNode manifest = Json.object().put("schemaVersion", 2).put("mediaType", MEDIA + "manifest.v1+json");
        for (byte[] layer : layers) {
            config.withArray("/rootfs/diff_ids").add(digest(layer));
            manifest.withArray("/layers").add(store("layer.v1.tar+gzip", packing.apply(layer)));
        }
        manifest.set("config", store("config.v1+json", config.toString().getBytes(UTF_8)));
        tops.put(name, store("manifest.v1+json", manifest.toString().getBytes(UTF_8)));
        return this;
    }

    /** Puts earlier images, each named after its platform, under one name. */
    public OciLayout index(String name, String... platforms) {
        ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", MEDIA + "index.v1+json");
        for (String platform : platforms) {
            ObjectNode entry = tops.remove(platform);
            entry.putObject("platform").put("os", platform.split("/")[0]).put("architecture", platform.split("/")[1]);
            index.withArray("/manifests").add(entry);
        }
        tops.put(name, store("index.v1+json", index.toString().getBytes(UTF_8)));
        return this;
    }

    /** By digest, each after all that it names. */
    public Map<String, byte[]> blobs() {
        return blobs;
    }

    /** The descriptor of each name's manifest or index. */
    public Map<String, ObjectNode> tops() {
        return tops;
    }

    public JsonNode document(JsonNode descriptor) {
        return Json.parse(new String(blobs.get(descriptor.get("digest").asText()), UTF_8));
    }

    public Map<String, byte[]> files() {
        ObjectNode index = Json.object().put("schemaVersion", 2);
        tops.forEach((name, top) -> index.withArray("/manifests")
                .add(top.deepCopy()
                        .set(
                                "annotations",
                                Json.object()
                                        .put("io.containerd.image.name", name)
                                        .put("org.opencontainers.image.ref.name", name))));
        Map<String, byte[]> files = new LinkedHashMap<>();
        blobs.forEach((digest, content) -> files.put("blobs/" + digest.replace(':', '/'), content));
        files.put("index.json", index.toString().getBytes(UTF_8));
        files.put("oci-layout", "{\"imageLayoutVersion\":\"1.0.0\"}".getBytes(UTF_8));
        return files;
    }

    public Path writeTo(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("blobs/sha256"));
        for (Map.Entry<String, byte[]> file : files().entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
        }
        return folder;
    }

    public static byte[] gzip(byte[] content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static String digest(byte[] content) {
        try {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private ObjectNode store(String media, byte[] content) {
        String digest = digest(content);
        blobs.put(digest, content);
        return Json.object()
                .put("mediaType", MEDIA + media)
                .put("digest", digest)
                .put("size", content.length);
    }
}
