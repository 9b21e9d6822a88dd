package dev.secperm.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import dev.secperm.webhook.StatusProbe;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The wiring, with the example policies. The black-box tests in {@code native} go further. */
@QuarkusTest
class AdmissionFunctionsTest {
    @TestHTTPResource
    URI root;

    @Test
    void theExampleReviewIsPatchedAndCounted() throws IOException, InterruptedException {
        HttpResponse<String> answer = send(HttpRequest.newBuilder(root.resolve("/mutate"))
                .POST(HttpRequest.BodyPublishers.ofFile(Path.of("../examples/objects/review.json"))));

        String patch =
                JsonReader.objectOrEmpty(answer.body()).mapping("response").text("patch");
        assertThat(new String(Base64.getDecoder().decode(patch), UTF_8)).contains("\"fsGroup\":1000", "RuntimeDefault");
        assertThat(send(HttpRequest.newBuilder(root.resolve("/q/metrics"))).body())
                .contains(
                        "secperm_reviews_total{outcome=\"changed\",route=\"mutate\"} 1",
                        "secperm_review_seconds_bucket{le=\"0.005\"}",
                        "secperm_policies{state=\"valid\"} 6");
    }

    @Test
    void aFindingIsCountedByItsIdAndNamespace() throws IOException, InterruptedException {
        String review = """
            {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE", "namespace": "db",
             "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"},
              "spec": {"securityContext": {"runAsUser": 1000, "fsGroup": 1000}, "volumes": [{"name": "k", "secret": {"secretName": "k", "defaultMode": 256}}],
               "containers": [{"name": "c", "image": "x", "command": ["mongod", "--keyFile", "/k/key"], "volumeMounts": [{"name": "k", "mountPath": "/k"}]}]}}}}""";

        assertThat(send(HttpRequest.newBuilder(root.resolve("/validate"))
                                .POST(HttpRequest.BodyPublishers.ofString(review)))
                        .body())
                .contains("[program-refuses]");
        assertThat(send(HttpRequest.newBuilder(root.resolve("/q/metrics"))).body())
                .contains("secperm_findings_total{id=\"program-refuses\",namespace=\"db\"} 1");
    }

    @Test
    void validateRefusesWhatIsOutOfRangeAndAnswersAProbe() throws IOException, InterruptedException {
        String review = """
            {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE", "namespace": "a", "dryRun": true,
             "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "annotations": {"secperm.dev/probe": ""}},
              "spec": {"securityContext": {"fsGroup": 1}, "containers": [{"name": "c", "image": "x"}]}}}}""";

        Mapping response = JsonReader.objectOrEmpty(send(HttpRequest.newBuilder(root.resolve("/validate"))
                                .POST(HttpRequest.BodyPublishers.ofString(review)))
                        .body())
                .mapping("response");

        assertThat(response.mapping("status").text("message")).contains("fsGroup is 1");
        assertThat(StatusProbe.in(response.texts("warnings")))
                .isEqualTo(new StatusProbe.Answered(Set.of("validate"), 6, List.of()));
    }

    @Test
    void theProbesAnswer() throws IOException, InterruptedException {
        for (String probe : List.of("/q/health/live", "/q/health/ready")) {
            assertThat(send(HttpRequest.newBuilder(root.resolve(probe))).statusCode())
                    .isEqualTo(200);
        }
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.ofString());
    }
}
