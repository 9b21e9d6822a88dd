package dev.secperm.kubelet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes small images with links, whiteouts, accounts and entrypoints, and pods that run them. */
final class ImageGenerator {
    static final List<String> PATHS = List.of(
            "/app",
            "/app/conf",
            "/app/conf/app.ini",
            "/app/twin",
            "/app/logs",
            "/app/logs/app.log",
            "/app/current/app.ini",
            "/data",
            "/data/seed",
            "/home/app",
            "/var/run/app",
            "/run/app",
            "/work",
            "/work/sub",
            "/opt",
            "/opt/deep/file");

    private static final List<String> DIRECTORIES =
            List.of("/app", "/app/conf", "/data", "/home/app", "/var/run/app", "/tmp", "/work");

    private final Random random;

    ImageGenerator(long seed) {
        random = new Random(seed);
    }

    ObjectNode image(String name) {
        ObjectNode image = Json.object().put("name", name);
        ObjectNode config = image.putObject("config")
                .put("User", pick("", "", "app", "app:staff", "1000", "1001:2000", "4242"))
                .put("WorkingDir", pick("", "", "/work", "/work/sub"));
        config.putArray("Entrypoint").add("/start");
        if (chance(3)) {
            config.putObject("Volumes").putObject(pick("/data", "/app/conf", "/home/app"));
        }
        ArrayNode first = image.putArray("layers").addArray();
        add(
                first,
                "f 0644 0:0 etc/passwd",
                "root:x:0:0::/root:/bin/sh\napp:x:1000:" + pick("0", "1000", "2000")
                        + "::/home/app:/bin/sh\nother:x:1001:3000::/:/bin/sh\n");
        add(
                first,
                "f 0644 0:0 etc/group",
                "root:x:0:" + pick("", "app") + "\napp:x:1000:\nstaff:x:2000:" + pick("", "app", "other,app") + "\n");
        add(first, "f 0755 0:0 start", script());
        add(first, "d 0755 0:0 run", "");
        add(first, "l 0777 0:0 var/run", pick("/run", "../run"));
        Stream.of("app", "app/conf", "data", "home/app", "run/app", "opt", "opt/deep")
                .filter(path -> path.startsWith("app") || !chance(4))
                .forEach(path -> add(first, directory(path), ""));
        String ini = file("app/conf/app.ini");
        add(first, ini, "x");
        add(first, ini.replace("f ", "h ").replace("conf/app.ini", "twin"), "app/conf/app.ini");
        add(first, "l 0777 0:0 app/logs", pick("/data", "../data", "conf", "/nowhere"));
        add(first, "l 0777 0:0 app/current", pick("conf", "/app/conf", "../../../app/conf"));
        ArrayNode second = image.withArray("/layers").addArray();
        List<String> changes = new ArrayList<>(List.of(
                file("data/seed"),
                file("opt/deep/file"),
                directory("app"),
                directory("home/app"),
                "f 0644 0:0 app/.wh.twin",
                pick("f 0644 0:0 app/conf/.wh.app.ini", "f 0644 0:0 app/conf/.wh..wh..opq", file("app/conf/app.ini"))));
        Collections.shuffle(changes, random);
        changes.stream()
                .limit(1 + random.nextInt(4))
                .sorted(Comparator.comparing(head -> head.split(" ")[3]))
                .forEach(head -> add(second, head, ""));
        return image;
    }

    ObjectNode pod(String name, String image) {
        ObjectNode pod = Json.yaml("""
                {apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {restartPolicy: Never, automountServiceAccountToken: false,
                 securityContext: {fsGroup: %s, supplementalGroups: [%s]},
                 containers: [{name: app, image: '%s', imagePullPolicy: Never,
                   securityContext: {%s readOnlyRootFilesystem: %s, capabilities: {drop: [%s]}}}]}}
                """.formatted(
                        name,
                        pick("null", "null", "2000"),
                        pick("", "", "3000"),
                        image,
                        pick(
                                "",
                                "",
                                "runAsUser: 0,",
                                "runAsUser: 1001,",
                                "runAsUser: 1000, runAsGroup: 2000,",
                                "runAsUser: 7777,"),
                        chance(3),
                        pick("", "", "ALL", "CHOWN")));
        if (chance(2)) {
            pod.withArray("/spec/volumes").add(Json.yaml("{name: v, emptyDir: {}}"));
            pod.withArray("/spec/containers/0/volumeMounts")
                    .addObject()
                    .put("name", "v")
                    .put("mountPath", pick("/data", "/var/run/app", "/home/app/.cache", "/tmp"));
        }
        return pod;
    }

    private String script() {
        return "#!/bin/sh\nset -e\nprepare() { mkdir -p \"${1:-/tmp}/made\"; }\n"
                + Stream.generate(this::statement).limit(1 + random.nextInt(2)).collect(Collectors.joining("\n"));
    }

    private String statement() {
        String command = pick(
                        "mkdir -p D/new",
                        "touch D/new.file",
                        "echo x > D/out",
                        "chmod 700 D",
                        "chown app D",
                        "chown -R 1001:3000 D",
                        "find D ! -user app -exec chown app {} +",
                        "prepare D",
                        "ln -s /bin D/link")
                .replace("D", DIRECTORIES.get(random.nextInt(DIRECTORIES.size())));
        return pick(
                        "C",
                        "C",
                        "C",
                        "C || true",
                        "if [ \"$(id -u)\" = 0 ]; then C; fi",
                        "[ -d /data ] || C",
                        "case ${MODE:-on} in off) ;; *) C ;; esac",
                        "for n in 1; do C; done")
                .replace("C", command);
    }

    private String directory(String path) {
        return "d " + pick("0755", "0755", "0775", "0770", "0700", "1777", "2775") + " " + owner() + " " + path;
    }

    private String file(String path) {
        return "f " + pick("0644", "0664", "0640", "0600") + " " + owner() + " " + path;
    }

    private String owner() {
        return pick("0:0", "0:0", "0:2000", "1000:0", "1000:1000", "1001:3000");
    }

    private static void add(ArrayNode layer, String head, String text) {
        layer.addArray().add(head).add(text);
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
