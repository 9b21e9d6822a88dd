package dev.secperm.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.List;
import java.util.Random;

/** Makes pods that a kubelet can start, varied in all that bears on files. One seed always gives the same pods. */
public final class PodGenerator {
    /** The Secret and the ConfigMap that the pods mount. */
    public static final List<ObjectNode> SOURCES = List.of(
            Json.yaml("{apiVersion: v1, kind: Secret, metadata: {name: source}, stringData: {a: one, b: two}}"),
            Json.yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {a: one, b: two}}"));

    private static final List<Integer> IDS = List.of(0, 999, 1000, 2000);
    private static final List<Integer> MODES =
            List.of(0, 0004, 0040, 0400, 0400, 0440, 0500, 0600, 0640, 0644, 0755, 0777, 400);

    private final Random random;

    public PodGenerator(long seed) {
        random = new Random(seed);
    }

    /** A pod with {@code $IMAGE} and {@code $NS} still to fill in. */
    public ObjectNode pod(String name) {
        ObjectNode pod = Json.yaml("{apiVersion: v1, kind: Pod, metadata: {name: " + name
                + ", labels: {generated: 'yes'}}, spec: {restartPolicy: Never}}");
        ObjectNode spec = pod.withObject("/spec");
        podIdentity(spec.putObject("securityContext"));
        spec.put("automountServiceAccountToken", chance(40));
        ArrayNode volumes = spec.putArray("volumes");
        for (int i = random.nextInt(3); i >= 0; i--) {
            source(volumes.addObject().put("name", "v" + i), name + "-" + i);
        }
        if (chance(25)) {
            container(spec.withArray("initContainers").addObject(), "init", volumes);
        }
        for (String container : chance(30) ? List.of("c0", "c1") : List.of("c0")) {
            container(spec.withArray("containers").addObject(), container, volumes);
        }
        return pod;
    }

    private void podIdentity(ObjectNode context) {
        // containerd refuses a pod-level group that has no user beside it.
        if (maybe(60, context, "runAsUser", IDS)) {
            maybe(50, context, "runAsGroup", IDS);
        }
        if (maybe(60, context, "fsGroup", IDS) && chance(30)) {
            context.put("fsGroupChangePolicy", "OnRootMismatch");
        }
        if (chance(30)) {
            context.putArray("supplementalGroups").add(pick(IDS)).add(3000);
        }
    }

    private void source(ObjectNode volume, String unique) {
        switch (random.nextInt(8)) {
            case 0, 1 -> keys(withMode(volume.putObject("secret")).put("secretName", "source"), "");
            case 2 -> keys(withMode(volume.putObject("configMap")).put("name", "source"), "");
            case 3 -> fields(withMode(volume.putObject("downwardAPI")));
            case 4 -> {
                ArrayNode sources = withMode(volume.putObject("projected")).putArray("sources");
                keys(sources.addObject().putObject("secret").put("name", "source"), "s");
                sources.addObject().putObject("serviceAccountToken").put("path", "token");
                fields(sources.addObject().putObject("downwardAPI"));
            }
            case 5, 6 -> volume.putObject("emptyDir").put("medium", pick(List.of("", "Memory")));
            default ->
                volume.putObject("hostPath")
                        .put("path", "/var/lib/$NS-" + unique)
                        .put("type", pick(List.of("DirectoryOrCreate", "FileOrCreate")));
        }
    }

    private ObjectNode withMode(ObjectNode source) {
        maybe(75, source, "defaultMode", MODES);
        return source;
    }

    private void keys(ObjectNode source, String prefix) {
        if (chance(50)) {
            ArrayNode items = source.putArray("items");
            maybe(50, items.addObject().put("key", "a").put("path", "a"), "mode", MODES);
            maybe(
                    50,
                    items.addObject().put("key", "b").put("path", prefix + pick(List.of("b", "deep/b", "deep/er/b"))),
                    "mode",
                    MODES);
        }
    }

    private void fields(ObjectNode source) {
        ObjectNode item = source.putArray("items").addObject().put("path", "name");
        item.putObject("fieldRef").put("fieldPath", "metadata.name");
        maybe(40, item, "mode", MODES);
    }

    private void container(ObjectNode container, String name, ArrayNode volumes) {
        container.put("name", name).put("image", "$IMAGE").put("imagePullPolicy", "IfNotPresent");
        ObjectNode context = container.putObject("securityContext");
        if (maybe(35, context, "runAsUser", IDS)) {
            maybe(40, context, "runAsGroup", IDS);
        }
        if (chance(40)) {
            context.putObject("capabilities").putArray("drop").add(pick(List.of("ALL", "DAC_OVERRIDE", "FOWNER")));
        }
        if (chance(15)) {
            context.withObject("/capabilities").putArray("add").add("DAC_READ_SEARCH");
        }
        for (JsonNode volume : volumes) {
            String id = volume.get("name").asText();
            ObjectNode mount = container
                    .withArray("volumeMounts")
                    .addObject()
                    .put("name", id)
                    .put("mountPath", "/mnt/" + id)
                    .put("readOnly", chance(20));
            // What a container sees of a directory that the kubelet makes for a later one depends on timing.
            if (chance(25) && !volume.has("hostPath") && !(volume.has("emptyDir") && name.equals("c1"))) {
                mount.put("subPath", volume.has("downwardAPI") ? "name" : "a");
            }
        }
    }

    private boolean maybe(int percent, ObjectNode object, String field, List<Integer> values) {
        boolean set = chance(percent);
        if (set) {
            object.put(field, pick(values));
        }
        return set;
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
