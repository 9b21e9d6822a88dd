package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.AnnotatedCase;
import dev.secperm.harness.Json;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.Result;
import dev.secperm.harness.SeenFiles;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tar;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Images from layouts and archives, the cache, and snapshots of images. */
class ImageFilesTest {
    private static final Path RECORDED = Settings.root().resolve("plugin/src/test/resources/images");
    private static final String POD =
            "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: '%s'}]}}";
    private static final String APP = """
            name: example.com/app:1
            config: {User: app, Cmd: [/start]}
            layers:
            - [[f 0644 0:0 etc/passwd, "app:x:1000:2000::/:/bin/sh"], [d 0755 0:0 data]]
            - [[f 0755 0:0 start, "#!/bin/sh -e\\ntouch /data/ready"]]
            """;

    @TempDir
    Path folder;

    @Test
    void whatARealKubeletShowedOfThirtyImagesIsPredicted() throws IOException {
        new OciLayout()
                .addAll(Json.parse(Files.readString(RECORDED.resolve("images.json"))))
                .writeTo(folder);
        List<JsonNode> seen = Json.stream(Files.readString(RECORDED.resolve("observed.jsonl")));
        List<String> line =
                new ArrayList<>(List.of("explain", "-f", "pods.json", "--images", folder.toString(), "-o", "json"));
        Json.texts(seen.get(0), ".files[].path").forEach(path -> line.add("--path=" + path));

        Result report = Shell.in(RECORDED).secperm(line.toArray(String[]::new)).matchesSchema();

        assertThat(seen).hasSize(60);
        assertThat(SeenFiles.differences(report.json(), seen)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "gzip", "members", "zstd", "chunked"})
    void aLayerIsReadHoweverItIsPacked(String packing) throws IOException {
        byte[] skippable = HexFormat.of().parseHex("502a4d1803000000616263");
        new OciLayout()
                .packing(tar -> {
                    byte[] front = Arrays.copyOf(tar, 700);
                    byte[] back = Arrays.copyOfRange(tar, 700, tar.length);
                    return switch (packing) {
                        case "gzip" -> OciLayout.gzip(tar);
                        case "members" -> join(OciLayout.gzip(front), OciLayout.gzip(back));
                        case "zstd" -> zstd(tar);
                        case "chunked" -> join(skippable, zstd(front), skippable, zstd(back), skippable);
                        default -> tar;
                    };
                })
                .add(Json.yaml(APP))
                .writeTo(folder.resolve("layout"));

        assertWasRead(explain("example.com/app:1", "--images", "layout"));
    }

    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, false", "false, true"})
    void anArchiveIsReadInBothFormsPackedOrNot(boolean oci, boolean packed) throws IOException {
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        byte[] large = new Tar().add("f 0644 0:0 noise", noise).bytes();
        List<byte[]> layers = new ArrayList<>(List.of(
                large,
                new Tar()
                        .add("f 0755 0:0 bin/sh", noise)
                        .add("f 0755 0:0 bin/touch", noise)
                        .bytes(),
                large));
        Json.yaml(APP)
                .get("layers")
                .forEach(entries -> layers.add(Tar.of(entries).bytes()));
        OciLayout layout = new OciLayout()
                .packing(tar -> tar)
                .add("example.com/app:1", Json.yaml(APP).get("config"), layers);
        Tar tar = new Tar();
        if (oci) {
            layout.files().forEach((name, content) -> tar.add("f 0644 0:0 ./" + name, content));
        } else {
            JsonNode config =
                    layout.document(layout.tops().get("example.com/app:1")).get("config");
            for (int i = layers.size() - 1; i >= 0; i--) {
                tar.add(
                        (i == 0 ? "l" : "f") + " 0644 0:0 " + i + "/layer.tar",
                        i == 0 ? "../2/layer.tar".getBytes(UTF_8) : layers.get(i));
            }
            tar.add(
                    "f 0644 0:0 config.json",
                    layout.blobs().get(config.get("digest").asText()));
            tar.add("f 0644 0:0 manifest.json", """
                    [{"Config": "config.json", "RepoTags": ["example.com/app:1"],
                      "Layers": ["0/layer.tar", "1/layer.tar", "2/layer.tar", "3/layer.tar", "4/layer.tar"]}]""".getBytes(UTF_8));
        }
        Files.write(folder.resolve("saved"), packed ? OciLayout.gzip(tar.bytes()) : tar.bytes());

        assertWasRead(explain("example.com/app:1", "--images", "saved"));
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "linux/arm64, 2", "aarch64, 2", "linux/s390x, null"})
    void anIndexIsEnteredByThePlatform(String platform, String uid) throws IOException {
        new OciLayout()
                .add(Json.yaml("{name: unknown/unknown, config: {User: '3'}}"))
                .add(Json.yaml("{name: linux/arm64, config: {User: '2'}}"))
                .add(Json.yaml("{name: linux/amd64, config: {User: '1'}}"))
                .index("app:1", "unknown/unknown", "linux/arm64", "linux/amd64")
                .writeTo(folder.resolve("layout"));

        Result result = explain(
                "docker.io/library/app:1",
                "--images=layout",
                platform.isEmpty() ? "--pull=false" : "--platform=" + platform);

        assertThat(result.texts(".workloads[0].containers[0].uid")).containsExactly(uid);
        assertThat(result.told("note"))
                .hasSize(uid.equals("null") ? 1 : 0)
                .allMatch(note -> note.endsWith("no build for linux/s390x"));
    }

    @Test
    void anImageIsNeverTakenForAnother() throws IOException {
        OciLayout layout = new OciLayout().add(Json.yaml(APP));
        layout.writeTo(folder.resolve("layout"));

        for (String other : List.of("example.com/app:2", "example.com/app:1@sha256:" + "0".repeat(64))) {
            assertThat(explain(other, "--images", "layout").exits(0).err()).contains("could not read image " + other);
        }
        assertWasRead(explain("any:2", "--images", "any:2=layout"));
        assertWasRead(explain(
                "any@" + layout.tops().get("example.com/app:1").get("digest").asText(), "--images", "layout"));
    }

    @ParameterizedTest
    @CsvSource({"nowhere, no such file", "., no index.json", "junk, damaged"})
    void aPathThatHoldsNoImagesIsAnError(String path, String words) throws IOException {
        Files.writeString(folder.resolve("junk"), "not a tar\n".repeat(200));

        assertThat(explain("app", "--images", path).exits(2).err()).contains("--images " + path, words);
    }

    @ParameterizedTest
    @CsvSource({"cap_setuid=+ep, SETUID", "'cap_net_raw,cap_bpf=+ep', BPF", "cap_net_raw=+p, ''"})
    void aFileCapabilityIsReadByteForByte(String capability, String missed) throws IOException {
        new OciLayout()
                .add(Json.yaml(
                        "{name: 'app:1', config: {Cmd: [/app]}, layers: [[[f 0755 0:0 app, x, {security.capability: '"
                                + capability + "'}]]]}"))
                .writeTo(folder.resolve("layout"));

        Result result = Shell.in(folder)
                .reading(POD.formatted("app:1', securityContext: {capabilities: {drop: [ALL]}}, workingDir: '/"))
                .secperm("explain", "-f", "-", "--images", "layout");

        assertThat(result.exits(missed.isEmpty() ? 0 : 1).out()).contains(missed);
    }

    @Test
    void theCacheIsPrivateServesWithoutTheLayersAndMendsItself() throws IOException {
        OciLayout layout = new OciLayout().add(Json.yaml(APP));
        layout.writeTo(folder.resolve("layout"));
        assertWasRead(explain("example.com/app:1", "--images", "layout"));
        List<File> kept =
                List.of(folder.resolve("cache/secperm/images").toFile().listFiles());
        for (File file : kept) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())))
                    .isEqualTo("rw-------");
            Files.writeString(file.toPath(), "damaged", StandardOpenOption.WRITE);
        }
        assertWasRead(explain("example.com/app:1", "--images", "layout"));

        for (String layer : Json.texts(layout.document(layout.tops().get("example.com/app:1")), ".layers[].digest")) {
            Files.delete(folder.resolve("layout/blobs/" + layer.replace(':', '/')));
        }

        assertThat(kept).hasSize(5);
        assertWasRead(explain("example.com/app:1", "--images", "layout"));
    }

    static Stream<Path> casesWithImages() throws IOException {
        return AnnotatedCase.all()
                .filter(file -> new AnnotatedCase(file).words("run").contains("--images"));
    }

    @ParameterizedTest
    @MethodSource("casesWithImages")
    void aSnapshotGivesTheFindingsThatTheImagesGive(Path file) throws IOException {
        List<String> run =
                new ArrayList<>(new AnnotatedCase(file).copyTo(folder).words("run"));
        run.addAll(List.of("-o", "json"));
        int flag = run.indexOf("--images");
        String findings = ".findings[] | [.severity, .id, .path] | tostring";
        Shell shell = Shell.in(folder);
        List<String> real = shell.secperm(run.toArray(String[]::new)).texts(findings);

        Result saved = shell.secperm("snapshot", "-f", file.getFileName().toString(), "--images", run.get(flag + 1))
                .exits(0);
        run.set(flag, "--given");
        run.set(flag + 1, "-");

        assertThat(shell.reading(saved.out())
                        .secperm(run.toArray(String[]::new))
                        .texts(findings))
                .isEqualTo(real);
    }

    @Test
    void nothingThatCouldBeACredentialLeavesAnImage() throws IOException {
        new OciLayout().add(Json.yaml("""
                name: app:1
                config:
                  User: "1000"
                  Env: [PATH=/bin, DATA=/data/app, DB_PASSWORD=redis, PIN=4711, HOOK=https://example.com/t/canary1, A=canary2, B=/canary3+Zm9v/x, API_KEY=/canary4]
                  Entrypoint: [/start, --password, canary5, -pcanary6]
                layers:
                - - [f 0644 0:0 etc/passwd, "root:canary7:0:0:canary8:/root:/bin/sh"]
                  - [f 0644 0:0 etc/redis.conf, "requirepass canary9"]
                  - [d 0755 0:0 data]
                  - [f 0755 0:0 bin/redis-server, x]
                  - - f 0755 0:0 start
                    - |
                      #!/bin/sh -e
                      # canary10
                      export TOKEN=canary11 OTHER='Y2FuYXJ5MTI=' # canary13
                      login --user me:canary14 "${SECRET:-canary15}" 'a$canary16'
                      sed -i "s/$A/canary17/; s/x=.*/canary18/" /tmp/x
                      cat <<END
                      canary19=1
                      END
                      mkdir "$DATA"
                      exec redis-server /etc/redis.conf
                """)).writeTo(folder.resolve("layout"));
        Shell shell = Shell.in(folder).reading(POD.formatted("app:1"));

        for (String command : List.of("snapshot", "explain", "explain -o json", "fix")) {
            Result result = shell.secperm((command + " -f - --images layout").split(" "));

            assertThat(result.out() + result.err())
                    .contains("/data")
                    .doesNotContain("canary", "Y2FuYXJ5", "4711", "PASSWORD: redis");
        }
    }

    private Result explain(String image, String... flags) {
        return Shell.in(folder)
                .with("XDG_CACHE_HOME", folder.resolve("cache"))
                .reading(POD.formatted(image))
                .secpermOnce(Stream.concat(Stream.of("explain", "-f", "-", "-o", "json"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private static void assertWasRead(Result result) {
        assertThat(result.err()).isEmpty();
        assertThat(result.exits(1).texts(".workloads[0].containers[0] | .uid, .gid"))
                .containsExactly("1000", "2000");
        assertThat(result.findings()).containsExactly("directory-unwritable");
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static byte[] zstd(byte[] content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new ZstdOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
