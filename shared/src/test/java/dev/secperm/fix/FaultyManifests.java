package dev.secperm.fix;

import static dev.secperm.manifest.Trees.pick;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Trees;
import dev.secperm.manifest.YamlWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Seeded workloads with faults in them, written in the many ways in which people write YAML and JSON. */
record FaultyManifests(Random random) {
    private static final String SOURCES = """
        {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: hunter2, other: hunter2, .dot: hunter2}}
        """;

    /** A Secret, then a workload. */
    String next() {
        List<Node> documents = List.of(Trees.of(SOURCES), workload());
        String text = switch (random.nextInt(6)) {
            case 0 ->
                JsonWriter.pretty(
                                Nodes.mapping("apiVersion", "v1", "kind", "List", "items", documents),
                                pick(random, List.of("  ", "    ", "\t")))
                        + "\n";
            case 1 -> documents.stream().map(JsonWriter::text).collect(Collectors.joining("\n"));
            default ->
                "# top \uD83D\uDD11\n"
                        + documents.stream()
                                .map(document -> block(document, 0).stripLeading())
                                .collect(Collectors.joining("\n---\n"))
                        + pick(random, List.of("\n", ""));
        };
        return random.nextInt(4) == 0 ? text.replace("\n", "\r\n") : text;
    }

    private Mapping workload() {
        String command = pick(
                random,
                List.of(
                        "[mongod, --keyFile, /v/key]",
                        "[ssh, -i, /v/key, host]",
                        "[postgres, -c, ssl=on, -c, ssl_key_file=/v/key]",
                        "[/v/key]",
                        "[cat, /v/other]",
                        "[munged, --key-file, /v/key]",
                        "[postgres, -D, /data]",
                        "[traefik, --acme.storage=/data/acme.json]",
                        "[touch, /data/x]",
                        "[gpg, --homedir, /v]"));
        return Trees.of("""
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {template: {spec: {
              securityContext: {%s}, %s
              containers: [{name: app, image: 'example.com/app:1', command: %s, securityContext: {%s},
                            volumeMounts: [{name: v, mountPath: %s}, {name: data, mountPath: /data}]}],
              volumes: [{name: v, secret: {secretName: s, %s}}, {name: data, persistentVolumeClaim: {claimName: data}}]}}}}
            """.formatted(
                        pick(
                                random,
                                List.of(
                                        "",
                                        "runAsUser: 0",
                                        "runAsUser: 0, fsGroup: 7",
                                        "runAsUser: 999, runAsGroup: 999",
                                        "fsGroup: 999, runAsUser: 999",
                                        "runAsGroup: 5",
                                        "fsgroup: 9, runAsUser: 9")),
                        pick(
                                random,
                                List.of(
                                        "",
                                        "",
                                        "initContainers: [{name: first, image: x, volumeMounts: [{name: v, mountPath: /in}]}],",
                                        "initContainers: [],",
                                        "initContainers: null,")),
                        command,
                        pick(random, List.of("", "", "fsGroup: 4", "runAsUser: 1000")),
                        pick(random, List.of("/v", "/v", "/v", "/v/key, subPath: key", "/v/key, subPath: kye.")),
                        pick(
                                random,
                                List.of(
                                        "optional: false",
                                        "defaultMode: 256",
                                        "defaultMode: 400",
                                        "defaultMode: 644",
                                        "items: [{key: key, path: key}, {key: other, path: other, mode: 256}]"))));
    }

    /** What follows a key's colon or a dash, with a numbered comment here and there. */
    private String block(Node node, int indent) {
        String pad = "\n" + " ".repeat(indent);
        if (indent == 0 || random.nextInt(4) > 0) {
            if (node instanceof Mapping mapping && !mapping.fields().isEmpty()) {
                int step = pick(random, List.of(2, 2, 4));
                return mapping.fields().entrySet().stream()
                        .map(field -> (random.nextInt(12) == 0 ? pad + comment() : "") + pad + field.getKey() + ":"
                                + block(
                                        field.getValue(),
                                        field.getValue() instanceof Node.Sequence && indent > 0 && step == 2
                                                ? indent
                                                : indent + step))
                        .collect(Collectors.joining());
            } else if (node instanceof Node.Sequence list && !list.items().isEmpty()) {
                return list.items().stream()
                        .map(item -> pad + "- " + block(item, indent + 2).stripLeading())
                        .collect(Collectors.joining());
            }
        }
        String inline = node instanceof Node.Null
                ? ""
                : node instanceof Node.Text && random.nextInt(4) == 0 ? JsonWriter.text(node) : YamlWriter.flow(node);
        return " " + inline + (random.nextInt(5) == 0 ? "  " + comment() : "");
    }

    private String comment() {
        return "# note-" + random.nextInt(1_000_000);
    }
}
