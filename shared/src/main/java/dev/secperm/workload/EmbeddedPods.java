package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.KnownOperator;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds by their shape the pods in kinds that secperm has never each of. */
public final class EmbeddedPods {
    /** Their objects describe or select pods, images and schemas, and run nothing. */
    private static final List<String> DESCRIBING_GROUPS = List.of(
            "*kyverno.io",
            "*gatekeeper.sh",
            "*kubewarden.io",
            "*config.k8s.io",
            "admissionregistration.k8s.io",
            "apiextensions.*",
            "image.*",
            "source.toolkit.fluxcd.io",
            "kustomize.toolkit.fluxcd.io",
            "secperm.dev",
            "skaffold",
            "*.sigstore.dev",
            "*aquasecurity.github.io");

    private static final Set<String> POD_FIELDS = Set.of(
            "securityContext",
            "podSecurityContext",
            "containerSecurityContext",
            "volumeMounts",
            "podTemplate",
            "containers",
            "volumeClaimTemplate",
            "volumeClaimTemplates",
            "image",
            "imageName");
    private static final int DEEPEST = 10;

    private EmbeddedPods() {}

    /**
     * The complete pod templates in an object. A known operator's object has none, since the operator merges it into a
     * pod of its own.
     */
    static List<Pointer> in(Resource object) {
        List<Pointer> found = new ArrayList<>();
        if (mayHoldPods(object) && KnownOperator.find(object) == null) {
            if (Kind.groupOf(object.apiVersion()).equals("serving.knative.dev") && complete(object.body())) {
                return List.of(Pointer.ROOT);
            }
            parts(object).forEach((name, value) -> search(value, Pointer.of(name), found));
        }
        return found.stream().allMatch(template -> hasItsVolumes(object.body(), template)) ? found : List.of();
    }

    /** A mount with no volume means that the controller adds to the template. */
    private static boolean hasItsVolumes(Mapping body, Pointer template) {
        Mapping pod = template.mappingIn(body);
        Set<String> volumes = Stream.concat(
                        pod.mapping("spec").mappings("volumes").stream(),
                        Pods.claimTemplates(body, template).stream().map(claim -> claim.mapping("metadata")))
                .map(volume -> volume.text("name", ""))
                .collect(Collectors.toSet());
        return Pods.containers(pod).stream()
                .flatMap(container -> container.node().mappings("volumeMounts").stream())
                .allMatch(mount -> volumes.contains(mount.text("name", "")));
    }

    /** Whether an object with no complete template is likely to make pods all the same. */
    public static boolean suggested(Resource object) {
        return KnownOperator.find(object) != null
                || (mayHoldPods(object) && mentionsPod(new Mapping(parts(object), null), 0));
    }

    private static boolean mayHoldPods(Resource object) {
        String group = Kind.groupOf(object.apiVersion());
        return object.kind() == null
                && (group.isEmpty() ? object.ref().kind().equals("PodTemplate") : !Glob.any(DESCRIBING_GROUPS, group));
    }

    private static Map<String, Node> parts(Resource object) {
        return object.body().with("metadata", null).with("status", null).fields();
    }

    private static void search(Node node, Pointer path, List<Pointer> found) {
        if (path.steps().size() > DEEPEST) {
            return;
        }
        if (node instanceof Mapping mapping && complete(mapping)) {
            found.add(path);
        } else if (node instanceof Mapping mapping) {
            mapping.fields().forEach((name, value) -> search(value, path.child(name), found));
        } else if (node instanceof Node.Sequence list) {
            IntStream.range(0, list.items().size())
                    .forEach(i -> search(list.items().get(i), path.child(i), found));
        }
    }

    private static boolean complete(Mapping template) {
        return template.get("spec") instanceof Mapping spec
                && spec.get("containers") instanceof Node.Sequence containers
                && !containers.items().isEmpty()
                && containers.items().stream()
                        .allMatch(item -> item instanceof Mapping container
                                && container.get("image") instanceof Node.Text image
                                && !image.value().isEmpty());
    }

    private static boolean mentionsPod(Node node, int depth) {
        if (depth > DEEPEST) {
            return false;
        } else if (node instanceof Mapping mapping) {
            return mapping.fields().entrySet().stream()
                    .anyMatch(field -> POD_FIELDS.contains(field.getKey()) || mentionsPod(field.getValue(), depth + 1));
        }
        return node instanceof Node.Sequence list && Lists.any(list.items(), item -> mentionsPod(item, depth + 1));
    }
}
