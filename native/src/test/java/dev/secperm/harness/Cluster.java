package dev.secperm.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A namespace of its own in the cluster that {@code secperm.kubeconfig} names, driven through kubectl. */
public final class Cluster implements AutoCloseable {

    private final String namespace = "secperm-" + UUID.randomUUID().toString().substring(0, 8);
    private final Shell shell;
    private final String image = Settings.required("image");
    private final Set<String> clusterObjects = new LinkedHashSet<>();

    public Cluster() {
        this("kubeconfig");
    }

    /** In the cluster that this property names. */
    public Cluster(String property) {
        shell = Shell.inRoot().with("KUBECONFIG", Settings.required(property));
        kubectl("create", "namespace", namespace);
        await(
                "the default service account",
                () -> !kubectl("get", "serviceaccount", "-o", "name").isEmpty());
    }

    public String namespace() {
        return namespace;
    }

    public String image() {
        return image;
    }

    public Shell shell() {
        return shell;
    }

    public String kubectl(String... arguments) {
        return kubectlIn(namespace, arguments);
    }

    public String kubectlIn(String otherNamespace, String... arguments) {
        return shell.run(Stream.concat(Stream.of("kubectl", "-n", otherNamespace), Stream.of(arguments))
                        .toList())
                .exits(0)
                .out();
    }

    /** The manifest with {@code $IMAGE} and {@code $NS} filled in. */
    public String fill(Object manifest) {
        return manifest.toString().replace("$IMAGE", image).replace("$NS", namespace);
    }

    /** Cluster-scoped objects are deleted at the end if their names start with {@code $NS}. */
    public void apply(Object manifest) {
        shell.reading((manifest instanceof String ? "---\n" : "") + fill(manifest))
                .run("kubectl", "apply", "-n", namespace, "-f", "-", "-o", "name")
                .exits(0)
                .out()
                .lines()
                .filter(name -> name.contains("/" + namespace))
                .forEach(clusterObjects::add);
    }

    /** Has the API server admit the objects without storing them. A refusal is in the result, and fails no test. */
    public Result dryRun(Object manifests, String outputFormat) {
        return shell.reading(manifests)
                .run(inNamespace(
                        List.of("kubectl", "create", "--dry-run=server"),
                        "--validate=false",
                        "-f",
                        "-",
                        "-o",
                        outputFormat));
    }

    /** Writes the images to a folder, and has the node import them. */
    public Path load(OciLayout images, Path folder) throws IOException {
        images.writeTo(folder);
        control("loadImages", folder.toString());
        return folder;
    }

    /** Runs the command that a property holds. It keeps its programs in this machine's own cache. */
    public void control(String property, String... arguments) {
        shell.with(
                        "XDG_CACHE_HOME",
                        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"))
                .run(Stream.concat(Stream.of(Settings.required(property).split(" ")), Stream.of(arguments))
                        .toList())
                .exits(0);
    }

    public JsonNode get(String object) {
        return Json.parse(kubectl("get", object, "-o", "json"));
    }

    /** Waits until a jq expression is true of an object or list. */
    public void await(String object, String jq) {
        await(object + " to meet " + jq, () -> Json.texts(get(object), jq).equals(List.of("true")));
    }

    public void awaitRunning(String pod) {
        await("pod/" + pod, ".status.phase == \"Running\"");
    }

    public void await(String what, BooleanSupplier done) {
        Waiting.until(
                what, done, () -> kubectl("get", "events", "--field-selector=type=Warning,reason!=MissingClusterDNS"));
    }

    public Result explain(String... arguments) {
        return shell.secperm(inNamespace(List.of("explain"), arguments).toArray(String[]::new));
    }

    /** The cluster's current context alone, with its files inlined. */
    public ObjectNode kubeconfig() {
        return (ObjectNode) Json.parse(kubectl("config", "view", "--raw", "--flatten", "--minify", "-o", "json"));
    }

    @Override
    public void close() {
        kubectl("delete", "pods", "--all", "--now", "--wait=false");
        clusterObjects.add("namespace/" + namespace);
        shell.run(inNamespace(
                        List.of("kubectl", "delete", "--wait=false", "--ignore-not-found"),
                        clusterObjects.toArray(String[]::new)))
                .exits(0);
    }

    private List<String> inNamespace(List<String> command, String... arguments) {
        return Stream.of(command, List.of("-n", namespace), List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }
}
