package dev.secperm.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.manifest.JsonReader;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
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
                        "secperm_reviews_total{route=\"mutate\",outcome=\"changed\"} 1",
                        "secperm_policies{state=\"valid\"} 6");
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.ofString());
    }
}
