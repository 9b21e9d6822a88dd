package dev.secperm.function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code install} prints, applied to a real cluster, with the function on loopback in place of its pods. */
final class InstalledFunction implements AutoCloseable {
    private final Cluster cluster;
    private final List<String> build;
    private final Path folder;
    private final String home;
    private final List<FunctionProcess> processes = new ArrayList<>();
    private String manifests = "";

    InstalledFunction(Cluster cluster, List<String> build, Path folder) throws IOException {
        this.cluster = cluster;
        this.build = build;
        this.folder = folder;
        this.home = cluster.namespace() + "-system";
        install();
        kubectl("scale", "deployment/secperm", "--replicas=0");
        kubectl(
                "patch",
                "service/secperm-webhook",
                "-p",
                "{\"spec\": {\"type\": \"ExternalName\", \"externalName\": \"localhost\"}}");
        ObjectNode config = cluster.kubeconfig();
        config.withObject("/users/0")
                .putObject("user")
                .put("token", kubectl("create", "token", "secperm").strip());
        Files.writeString(folder.resolve("kubeconfig"), config.toString());
        mountSecret();
    }

    /** Returns what was printed. The first run is applied whole; of a later one, what holds the certificate. */
    String install(String... flags) {
        String printed = cluster.shell()
                .run(Stream.concat(
                                Stream.of(
                                        Settings.product(),
                                        "install",
                                        "--image",
                                        "example.com/secperm:1",
                                        "--host",
                                        "deployment",
                                        "--failure-policy",
                                        "Fail",
                                        "--resource",
                                        "nodes",
                                        "-n",
                                        home),
                                Stream.of(flags))
                        .toList())
                .exits(0)
                .out();
        Stream<ObjectNode> objects = Stream.of(printed.split("(?m)^---\n")).map(Json::yaml);
        List<ObjectNode> applied = objects.filter(object ->
                        manifests.isEmpty() || object.get("kind").asText().matches("Secret|.*WebhookConfiguration"))
                .toList();
        applied.forEach(object -> Json.query(object, ".webhooks[]?").forEach(this::confine));
        cluster.shell()
                .reading(Json.list(applied))
                .run("kubectl", "apply", "-f", "-")
                .exits(0);
        manifests = manifests.isEmpty() ? printed : manifests;
        return printed;
    }

    /** Does the kubelet's work. */
    void mountSecret() throws IOException {
        JsonNode data = Json.parse(kubectl("get", "secret", "secperm-tls", "-o", "json"))
                .get("data");
        Path version = Files.createTempDirectory(folder, "version");
        for (String name : List.of("tls.crt", "tls.key")) {
            Files.write(
                    version.resolve(name),
                    Base64.getDecoder().decode(data.get(name).asText()));
        }
        Files.move(
                Files.createSymbolicLink(folder.resolve("next"), version),
                folder.resolve("tls"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** Starts a replica, and sends the API server to it. */
    FunctionProcess start() throws IOException {
        int port = FunctionProcess.freePort();
        FunctionProcess process = FunctionProcess.start(
                build,
                Map.of(
                        "KUBECONFIG",
                        folder.resolve("kubeconfig").toString(),
                        "SECPERM_TLS_DIR",
                        folder.resolve("tls").toString(),
                        "SECPERM_TLS_PORT",
                        String.valueOf(port),
                        "SECPERM_DRAIN",
                        "2s"));
        processes.add(process.ready());
        setOnEachWebhook("clientConfig/service/port", port);
        return process;
    }

    void setOnEachWebhook(String field, Object value) {
        for (Map.Entry<String, Integer> kind :
                Map.of("mutating", 2, "validating", 1).entrySet()) {
            String patch = IntStream.range(0, kind.getValue())
                    .mapToObj(i ->
                            Json.yaml("{op: replace, path: /webhooks/" + i + "/" + field + ", value: " + value + "}"))
                    .toList()
                    .toString();
            kubectl("patch", kind.getKey() + "webhookconfiguration", "secperm", "--type=json", "-p", patch);
        }
    }

    String kubectl(String... arguments) {
        return cluster.kubectlIn(home, arguments);
    }

    /** Other tests' namespaces stay out of it, and a reinstall keeps the replica's port. */
    private void confine(JsonNode webhook) {
        ((ObjectNode) webhook)
                .withObject("/namespaceSelector/matchLabels")
                .put("kubernetes.io/metadata.name", cluster.namespace());
        if (!processes.isEmpty()) {
            ((ObjectNode) webhook)
                    .withObject("/clientConfig/service")
                    .put(
                            "port",
                            Integer.parseInt(kubectl(
                                    "get",
                                    "mutatingwebhookconfiguration",
                                    "secperm",
                                    "-o",
                                    "jsonpath={.webhooks[0].clientConfig.service.port}")));
        }
    }

    @Override
    public void close() throws IOException {
        kubectl("delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "secperm");
        kubectl("delete", "crd", "mutations.secperm.dev", "identitypolicies.secperm.dev");
        cluster.shell()
                .reading(manifests)
                .run("kubectl", "delete", "--wait=false", "--ignore-not-found", "-f", "-")
                .exits(0);
        for (FunctionProcess process : processes) {
            process.close();
        }
    }
}
