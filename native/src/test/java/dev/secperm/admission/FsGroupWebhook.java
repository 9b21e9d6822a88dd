package dev.secperm.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.secperm.harness.Json;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Somebody else's webhook, on loopback: it gives every pod fsGroup 4242 and leaves no trace. */
final class FsGroupWebhook implements AutoCloseable {
    private final HttpsServer server =
            HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final String certificate;

    FsGroupWebhook(Path folder) throws IOException, GeneralSecurityException {
        Shell.in(folder)
                .run(
                        "sh",
                        "-c",
                        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hook -addext subjectAltName=IP:127.0.0.1 -keyout key -out crt"
                                + " && openssl pkcs12 -export -in crt -inkey key -passout pass:test -out p12")
                .exits(0);
        certificate = Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("crt")));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(folder.resolve("p12").toFile(), "test".toCharArray()), "test".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            ObjectNode review = Json.yaml(
                    "{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, response: {allowed: true, patchType: JSONPatch}}");
            review.withObject("/response")
                    .put(
                            "uid",
                            Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                                    .at("/request/uid")
                                    .asText())
                    .put(
                            "patch",
                            "[{\"op\": \"add\", \"path\": \"/spec/securityContext/fsGroup\", \"value\": 4242}]"
                                    .getBytes(UTF_8));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    String configuration() {
        return """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: $NS}
            webhooks:
            - name: fsgroup.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
              namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
            """.formatted(server.getAddress().getPort(), certificate);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
