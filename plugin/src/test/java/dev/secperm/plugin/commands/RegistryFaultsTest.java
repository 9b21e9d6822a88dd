package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.FakeRegistry;
import dev.secperm.harness.Json;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Registries that are slow, rate-limited or dishonest, and images that are built to exhaust their reader. */
class RegistryFaultsTest {
    private final OciLayout layout = new OciLayout().add(Json.yaml(Pulls.APP));
    private final String lowest =
            layout.document(layout.tops().get("1")).at("/layers/0/digest").asText();

    @AutoClose
    private final FakeRegistry registry = new FakeRegistry(layout);

    @TempDir
    Path folder;

    RegistryFaultsTest() throws IOException {}

    @Test
    void nothingIsAskedWithoutPull() {
        Shell shell = Shell.in(folder).reading(Pulls.pod(registry.host() + "/app:1"));

        assertThat(shell.secperm("explain", "-f", "-").out()).contains("--pull");
        shell.with("SECPERM_PULL", "true")
                .secperm("explain", "-f", "-", "--pull=false")
                .exits(0);
        assertThat(registry.requests()).isEmpty();

        Pulls.assertRead(shell.with("SECPERM_PULL", "true").secperm("explain", "-f", "-", "-o", "json"));
    }

    @Test
    void eachBlobIsFetchedOnceAndThenOnlyTagsAreAskedFor() {
        layout.add(Json.yaml(Pulls.APP.replace("\"1\"", "\"2\"").replace("app, x", "app, y")));
        String pod = Pulls.pod(registry.host() + "/a:1", registry.host() + "/b:1", registry.host() + "/a:2");

        Pulls.assertRead(Pulls.explain(cached(), pod));
        List<String> fetched = registry.requests().stream()
                .filter(line -> line.startsWith("GET"))
                .map(line -> line.replaceFirst(".*/", ""))
                .toList();
        registry.requests().clear();
        Pulls.assertRead(Pulls.explain(cached(), pod));

        assertThat(fetched).containsExactlyInAnyOrderElementsOf(layout.blobs().keySet());
        assertThat(registry.requests()).allMatch(line -> line.startsWith("HEAD"));
    }

    @Test
    void aLayerThatNoQuestionReachesIsNotFetched() {
        layout.add(Json.yaml("""
                name: "2"
                config: {User: app, Cmd: [/app]}
                layers: [[[f 0644 0:0 .wh..wh..opq], [f 0644 0:0 etc/passwd, "app:x:1000:2000::/:"], [f 0755 0:0 app, x]]]
                """));

        Pulls.assertRead(pull("2"));

        assertThat(registry.requests())
                .noneMatch(line -> line.contains(layout.document(layout.tops().get("2"))
                        .at("/layers/0/digest")
                        .asText()));
    }

    @Test
    void aRunningPodIsJudgedByTheBuildThatItRuns() {
        layout.add(Json.yaml("{name: moved, config: {User: '5'}}"));
        String pod = Pulls.pod(registry.host() + "/app:moved")
                .replace("{name: p}", "{name: p, uid: u}")
                .replaceFirst("}$", ", status: {containerStatuses: [{name: c0, imageID: '%s'}]}}");

        Pulls.assertRead(Pulls.explain(
                cached(),
                pod.formatted("other.invalid/x@"
                        + layout.tops().get("1").get("digest").asText())));
        Pulls.assertRefused(Pulls.explain(cached(), pod.formatted("sha256:" + "0".repeat(64))), "another build");
    }

    @Test
    void aMirrorStandsInForAPrefix() {
        Pulls.assertRead(Pulls.explain(
                cached(),
                Pulls.pod("127.0.0.1:1/team/app:1"),
                "--registry-mirror",
                "127.0.0.1:1/team=" + registry.host() + "/copy"));

        assertThat(registry.requests()).contains("HEAD /v2/copy/app/manifests/1");
    }

    @Test
    void aRegistryThatNamesNoDigestIsAskedForTheManifest() {
        registry.misbehave(exchange -> exchange.http().getRequestMethod().equals("HEAD") && exchange.send(405, ""));

        Pulls.assertRead(pull("1"));
    }

    @Test
    void aShortWaitIsHonouredOnceAndALongOneNotAtAll() {
        AtomicInteger asked = new AtomicInteger();
        registry.misbehave(exchange -> exchange.path().endsWith("/1")
                && asked.incrementAndGet() == 1
                && exchange.send(429, "", "Retry-After", "1"));
        Pulls.assertRead(pull("1"));

        registry.requests().clear();
        registry.misbehave(exchange -> exchange.path().endsWith("/1") && exchange.send(429, "", "Retry-After", "3600"));
        Pulls.assertRefused(pull("1"), "429");

        assertThat(registry.requests()).filteredOn(line -> line.endsWith("/1")).hasSize(1);
    }

    /** Three registries at once, so that the test waits only once. */
    @Test
    void aRegistryThatStallsOrTricklesIsGivenUp() throws IOException {
        try (FakeRegistry silent = new FakeRegistry(layout);
                FakeRegistry halting = new FakeRegistry(layout)) {
            layout.add(Json.yaml("{name: '2', config: {User: '2'}}"))
                    .add(Json.yaml("{name: '3', config: {User: '3'}}"));
            silent.misbehave(exchange -> drip(exchange, -1));
            halting.misbehave(exchange -> exchange.path().contains("/blobs/") && drip(exchange, 60_000));
            registry.misbehave(exchange -> exchange.path().contains("/blobs/") && drip(exchange, 200));

            Result result = Pulls.explain(
                    cached(), Pulls.pod(silent.host() + "/a:1", halting.host() + "/a:2", registry.host() + "/a:3"));

            assertThat(result.exits(0).told("note"))
                    .hasSize(3)
                    .allMatch(note -> note.endsWith("has stalled, or is too slow"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "manifests/sha256:, does not match its digest",
        "blobs/sha256:, does not match its digest",
        "LOWEST, does not match its digest"
    })
    void whatDoesNotMatchItsDigestIsNeitherUsedNorKept(String part, String why) {
        registry.misbehave(exchange -> {
            byte[] forged = layout.blobs()
                    .getOrDefault(exchange.path().replaceFirst(".*/", ""), new byte[5])
                    .clone();
            // In a gzip stream this byte is part of the time, so the layer still reads.
            forged[4]++;
            return exchange.path().contains(part.replace("LOWEST", lowest)) && exchange.send(200, forged);
        });
        Pulls.assertRefused(pull("1"), why);

        registry.misbehave(exchange -> false);
        Pulls.assertRead(pull("1"));
    }

    @ParameterizedTest
    @CsvSource({"manifests/sha256:, larger than 4 MiB", "LOWEST, longer than its manifest says"})
    void anEndlessAnswerIsCutOff(String part, String why) {
        registry.misbehave(exchange -> exchange.path().contains(part.replace("LOWEST", lowest)) && drip(exchange, 0));

        Pulls.assertRefused(pull("1"), why);
    }

    @Test
    void aRedirectLoopEnds() {
        registry.misbehave(
                exchange -> exchange.path().contains("/blobs/") && exchange.send(307, "", "Location", exchange.path()));

        Pulls.assertRefused(pull("1"), "redirects more than 10 times");
    }

    @ParameterizedTest
    @CsvSource({
        "zeros, expands to more than",
        "header, tar header of more than",
        "entries, more than 500000 entries",
        "junk, is damaged"
    })
    void aBombIsRefused(String kind, String why) {
        byte[] entry = Arrays.copyOf(new Tar().add("f 0644 0:0 a", new byte[0]).bytes(), 512);
        byte[] layer = switch (kind) {
            case "zeros" -> repeated(new byte[1 << 20], 20_000);
            case "header" ->
                OciLayout.gzip(new Tar()
                        .add("x 0644 0:0 a", ("8388622 path=" + "a".repeat(8 << 20) + "\n").getBytes(UTF_8))
                        .bytes());
            case "entries" ->
                repeated(new String(entry, ISO_8859_1).repeat(1000).getBytes(ISO_8859_1), 2000);
            default -> OciLayout.gzip("junk".repeat(1000).getBytes(UTF_8));
        };
        layout.packing(same -> same).add("bomb", Json.object(), List.of(layer));

        Pulls.assertRefused(pull("bomb"), why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/../x:1", "/a?b:1", "/a:1/../2", "/a@sha256:../../x", "/A:1"})
    void aNameCannotReachAnotherPath(String rest) {
        Pulls.assertRefused(Pulls.explain(cached(), Pulls.pod(registry.host() + rest)), "");

        assertThat(registry.requests()).isEmpty();
    }

    private Shell cached() {
        return Shell.in(folder).with("XDG_CACHE_HOME", folder);
    }

    private Result pull(String tag) {
        return Pulls.explain(cached(), Pulls.pod(registry.host() + "/app:" + tag));
    }

    /** Sends without end, with this pause between bytes. With -1 it does not even send the headers. */
    private static boolean drip(FakeRegistry.Exchange exchange, long pause) throws IOException, InterruptedException {
        Thread.sleep(pause < 0 ? 60_000 : 0);
        exchange.http().sendResponseHeaders(200, 0);
        while (true) {
            exchange.http().getResponseBody().write(new byte[pause == 0 ? 8192 : 1]);
            exchange.http().getResponseBody().flush();
            Thread.sleep(pause);
        }
    }

    /** A gzip stream of so many members. */
    private static byte[] repeated(byte[] content, int times) {
        return new String(OciLayout.gzip(content), ISO_8859_1).repeat(times).getBytes(ISO_8859_1);
    }
}
