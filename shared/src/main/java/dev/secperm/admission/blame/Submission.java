package dev.secperm.admission.blame;

import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;

/** Recovers what was sent for a pod that has no template. */
public final class Submission {
    private Submission() {}

    public static Mapping of(Resource pod) {
        String applied = pod.annotation("kubectl.kubernetes.io/last-applied-configuration");
        Mapping sent = applied == null ? Mapping.EMPTY : JsonReader.objectOrEmpty(applied);
        // A copy of a pod carries the annotation of its original.
        if (sent.has("spec") && pod.ref().name().equals(sent.mapping("metadata").text("name"))) {
            return sent;
        }
        sent = withoutUnowned(pod);
        for (Pointer path : ChangeRecord.read(pod.body()).keySet()) {
            sent = path.startsWith(Pods.CONTEXT) && path.steps().size() > 2
                    ? Pods.CONTEXT.child(path.steps().get(2)).set(sent, null)
                    : sent;
        }
        return sent;
    }

    /** Ownership is worked out before admission, so a field that no manager owns was added by it. */
    private static Mapping withoutUnowned(Resource pod) {
        List<Mapping> managed = pod.metadata().mappings("managedFields").stream()
                .map(entry -> entry.mapping("fieldsV1").mapping("f:spec"))
                .filter(spec -> spec.has("f:containers"))
                .toList();
        if (managed.isEmpty()) {
            return pod.body();
        }
        Mapping sent = strip(pod.body(), Pods.CONTEXT, managed, Pointer.of("f:securityContext"));
        for (Pods.Slot container : Pods.containers(sent)) {
            sent = strip(
                    sent,
                    container.field(),
                    managed,
                    Pointer.of(
                            "f:" + container.path().parent().last(),
                            "k:" + JsonWriter.text(Nodes.mapping("name", container.name())),
                            "f:securityContext"));
        }
        return sent;
    }

    private static Mapping strip(Mapping pod, Pointer context, List<Mapping> managed, Pointer inManaged) {
        Mapping stripped = pod;
        for (String field : context.mappingIn(pod).fields().keySet()) {
            if (managed.stream().allMatch(spec -> inManaged.child("f:" + field).in(spec) == null)) {
                stripped = context.child(field).set(stripped, null);
            }
        }
        return stripped;
    }
}
