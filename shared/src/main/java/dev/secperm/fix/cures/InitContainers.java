package dev.secperm.fix.cures;

import dev.secperm.files.identity.Identity;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Container;
import dev.secperm.workload.Pods;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The init containers that fixes add to copy files. */
final class InitContainers {
    private static final List<String> IDENTITY =
            List.of("runAsUser", "runAsGroup", "runAsNonRoot", "seLinuxOptions", "seccompProfile");

    private InitContainers() {}

    /**
     * One that runs a script as a container would, with no other rights.
     *
     * @param image null for the container's own
     * @param user null to name no uid, so that an SCC gives both containers the same one
     */
    static Mapping beside(
            FixContext context,
            Pods.Slot container,
            String name,
            @Nullable String image,
            @Nullable Identity user,
            String script,
            List<Mapping> mounts) {
        Mapping fields = container.context().only(IDENTITY);
        Long uid = user == null ? null : user.uid();
        if (user != null && uid != null && uid != 0) {
            fields = fields.with("runAsUser", Nodes.of(uid))
                    .with("runAsGroup", user.gid() == null ? null : Nodes.of(user.gid()));
        }
        Stream<String> taken = Stream.concat(
                context.report().workload().containers().stream().map(Container::name),
                Pods.containers(context.pod()).stream().map(Pods.Slot::name));
        return Nodes.mapping(
                "name",
                FixContext.freeName(name, taken),
                "image",
                image == null ? container.node().get("image") : image,
                "imagePullPolicy",
                image == null ? container.node().get("imagePullPolicy") : null,
                "command",
                List.of("sh", "-ec", script),
                "securityContext",
                fields.with("allowPrivilegeEscalation", Nodes.of(false))
                        .with("readOnlyRootFilesystem", Nodes.of(true))
                        .with("capabilities", Nodes.mapping("drop", List.of("ALL"))),
                "resources",
                CopyResources.beside(
                        container.node(), context.report().workload().namespace(), context.snapshot()),
                "volumeMounts",
                mounts);
    }

    /** Readers expect the list above that of the other containers. */
    static Mapping addFirst(Mapping pod, Mapping container) {
        Mapping spec = pod.mapping("spec");
        Map<String, Node> fields = new LinkedHashMap<>();
        spec.fields().forEach((name, value) -> {
            if (name.equals("containers") && !spec.fields().containsKey("initContainers")) {
                fields.put("initContainers", Nodes.of(List.of()));
            }
            fields.put(name, value);
        });
        return FixContext.splice(
                pod.with("spec", new Mapping(fields, spec.at())),
                Pointer.of("spec", "initContainers"),
                0,
                0,
                List.of(container));
    }
}
