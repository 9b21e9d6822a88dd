package dev.secperm.workload;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A Pod, or a pod template with the object that holds it.
 *
 * @param template where the object has it
 * @param pod its {@code metadata} and {@code spec}
 */
public record Workload(
        Resource resource,
        Pointer template,
        Mapping pod,
        PodSecurity security,
        List<Container> containers,
        List<Volume> volumes) {

    /** One for each of the object's pod templates. */
    public static List<Workload> in(Resource resource) {
        return Lists.map(Pods.templates(resource), template -> at(resource, template));
    }

    /** For an object that is known to have one. */
    public static Workload of(Resource resource) {
        return in(resource).get(0);
    }

    private static Workload at(Resource resource, Pointer template) {
        Mapping pod = resource.body();
        if (resource.kind() == null) {
            return of(resource, template, withNames(template.mappingIn(pod)));
        }
        for (String step : template.steps()) {
            pod = pod.mapping(step);
        }
        return of(resource, template, pod);
    }

    /** Knative names a container that has no name. */
    private static Mapping withNames(Mapping template) {
        Mapping pod = template;
        List<Pods.Slot> containers = Pods.containers(template);
        for (int i = 0; i < containers.size(); i++) {
            Pods.Slot container = containers.get(i);
            pod = container.name().isEmpty()
                    ? container
                            .path()
                            .child("name")
                            .set(pod, Nodes.of(containers.size() == 1 ? "user-container" : "user-container-" + i))
                    : pod;
        }
        return pod;
    }

    /** The same template, in an edited object. */
    public Workload withBody(Mapping body) {
        return at(resource.withBody(body), template);
    }

    /** The same object, with its pod as admission leaves it. */
    public Workload withPod(Mapping admitted) {
        return admitted == pod ? this : of(resource, template, admitted);
    }

    private static Workload of(Resource resource, Pointer template, Mapping pod) {
        Mapping spec = pod.mapping("spec");
        if (spec.list("containers").isEmpty()) {
            throw new BadInputException(
                    spec.at() == null ? resource.body().at() : spec.at(),
                    resource.ref().display() + " has no containers");
        }
        // A mistyped account is refused here, so that no later stage stumbles over it.
        Pods.account(pod);
        List<Container> containers = new ArrayList<>();
        for (Mapping node : spec.mappings("initContainers")) {
            boolean sidecar = "Always".equals(node.text("restartPolicy"));
            containers.add(Container.of(node, sidecar ? Container.Role.SIDECAR : Container.Role.INIT));
        }
        spec.mappings("containers").forEach(node -> containers.add(Container.of(node, Container.Role.REGULAR)));
        spec.mappings("ephemeralContainers")
                .forEach(node -> containers.add(Container.of(node, Container.Role.EPHEMERAL)));
        return new Workload(
                resource,
                template,
                pod,
                PodSecurity.of(spec.mapping("securityContext")),
                containers,
                volumes(resource, template, spec));
    }

    public ObjectRef ref() {
        return resource.ref();
    }

    public String namespace() {
        return resource.ref().namespace();
    }

    public Mapping spec() {
        return pod.mapping("spec");
    }

    /** Whether this is a Pod that an API server has stored, so that admission has already changed it. */
    public boolean stored() {
        return resource.kind() == Kind.POD && resource.stored();
    }

    public boolean windows() {
        String os = spec().mapping("os").text("name", "");
        return os.isEmpty()
                ? spec().mapping("nodeSelector").get("kubernetes.io/os") instanceof Node.Text label
                        && label.value().equals("windows")
                : os.equals("windows");
    }

    /** What the kubelet reports of a container; empty for a template or a pod that has not started. */
    public Mapping statusOf(Container container) {
        if (resource.kind() == Kind.POD) {
            for (Mapping status : resource.status().mappings(container.role().statusList())) {
                if (container.name().equals(status.text("name"))) {
                    return status;
                }
            }
        }
        return Mapping.EMPTY;
    }

    /** A StatefulSet's claim template takes the place of a volume with its name. */
    private static List<Volume> volumes(Resource resource, Pointer at, Mapping spec) {
        Map<String, Volume> volumes = new LinkedHashMap<>();
        for (Mapping node : spec.mappings("volumes")) {
            Volume volume = Volume.of(node);
            volumes.putIfAbsent(volume.name(), volume);
        }
        if (resource.kind() == Kind.STATEFUL_SET || resource.kind() == null) {
            for (Mapping template : Pods.claimTemplates(resource.body(), at)) {
                String name = template.mapping("metadata")
                        .requiredText("name", "a claim template")
                        .value();
                volumes.put(name, new Volume(name, Volume.CLAIM_TEMPLATE, template, template));
            }
        }
        return List.copyOf(volumes.values());
    }
}
