package dev.secperm.workload;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** Where things are in a pod, and in the objects that hold one. */
public final class Pods {
    public static final Pointer CONTEXT = Pointer.of("spec", "securityContext");
    public static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers", "ephemeralContainers");

    /** A container, and where it is in its pod. */
    public record Slot(Pointer path, Mapping node) {
        public String name() {
            return node.text("name", "");
        }

        public Mapping context() {
            return node.mapping("securityContext");
        }

        public Pointer field(String... inContext) {
            return path.child("securityContext").resolve(Pointer.of(inContext));
        }

        public boolean ephemeral() {
            return path.parent().last().equals("ephemeralContainers");
        }

        /** The security context whose value of this field counts: the container's if it has one, else the pod's. */
        public Pointer deciding(String field, Mapping pod) {
            return context().has(field) || CONTEXT.child(field).in(pod) == null ? field(field) : CONTEXT.child(field);
        }
    }

    private Pods() {}

    /** Where the object has a pod or a pod template. */
    public static List<Pointer> templates(Resource object) {
        Kind kind = object.kind();
        return kind == null ? EmbeddedPods.in(object) : kind.runsPods() ? List.of(templatePath(kind)) : List.of();
    }

    public static boolean areRunBy(Resource object) {
        return !templates(object).isEmpty();
    }

    /** Those that stand beside a template, as a StatefulSet's do. */
    public static List<Mapping> claimTemplates(Mapping object, Pointer template) {
        return template.steps().isEmpty()
                ? List.of()
                : template.parent().mappingIn(object).mappings("volumeClaimTemplates");
    }

    /** The path of the pod or template in an object of a kind that runs pods. */
    public static Pointer templatePath(Kind kind) {
        return switch (kind) {
            case POD -> Pointer.ROOT;
            case CRON_JOB -> Pointer.of("spec", "jobTemplate", "spec", "template");
            default -> Pointer.of("spec", "template");
        };
    }

    public static List<Slot> containers(Mapping pod) {
        List<Slot> slots = new ArrayList<>();
        for (String list : CONTAINER_LISTS) {
            List<Node> items = pod.mapping("spec").list(list);
            for (int i = 0; i < items.size(); i++) {
                if (items.get(i) instanceof Mapping container) {
                    slots.add(new Slot(Pointer.of("spec", list, Integer.toString(i)), container));
                }
            }
        }
        return slots;
    }

    public static Mapping context(Mapping pod) {
        return pod.mapping("spec").mapping("securityContext");
    }

    public static Mapping annotations(Mapping object) {
        return object.mapping("metadata").mapping("annotations");
    }

    public static Pointer annotation(String name) {
        return Pointer.of("metadata", "annotations", name);
    }

    public static String account(Mapping pod) {
        Mapping spec = pod.mapping("spec");
        return spec.name("serviceAccountName", spec.name("serviceAccount", "default"));
    }

    public static boolean windows(Mapping pod) {
        return pod.mapping("spec").mapping("os").text("name", "").equals("windows");
    }

    /** Whether the API server mounts a service account token into a new pod. */
    public static boolean getsToken(Mapping pod, String namespace, Snapshot snapshot) {
        Field<Boolean> wanted = pod.mapping("spec").flag("automountServiceAccountToken");
        if (wanted == null) {
            Resource account = snapshot.find(Query.one(Kind.SERVICE_ACCOUNT, namespace, account(pod)))
                    .orNull();
            wanted = account == null ? null : account.body().flag("automountServiceAccountToken");
        }
        return wanted == null || wanted.value();
    }

    public static boolean onOpenShift(Mapping pod) {
        return annotations(pod).has("openshift.io/scc");
    }
}
