package dev.secperm.source;

import dev.secperm.admission.blame.ChangeRecord;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A stored object as a manifest that can be created again. */
public final class Replacement {
    private static final Pattern GENERATED_LABEL =
            Pattern.compile("(batch\\.kubernetes\\.io/)?(controller-uid|job-name)");

    private Replacement() {}

    static Mapping withoutServerFields(Resource object) {
        Mapping annotations = Pods.annotations(object.body())
                .with("kubectl.kubernetes.io/last-applied-configuration", null)
                .with(ChangeRecord.ANNOTATION, null);
        // The Job controller adds its own to each pod that it makes.
        List<String> finalizers = Lists.filter(
                object.metadata().texts("finalizers"), name -> !name.equals("batch.kubernetes.io/job-tracking"));
        Mapping metadata = Nodes.mapping(
                "name",
                object.ref().name(),
                "namespace",
                object.metadata().get("namespace"),
                "labels",
                object.metadata().get("labels"),
                "annotations",
                annotations.fields().isEmpty() ? null : annotations,
                "finalizers",
                finalizers.isEmpty() ? null : finalizers,
                "ownerReferences",
                object.metadata().get("ownerReferences"));
        Map<String, Node> fields = new LinkedHashMap<>(Nodes.mapping(
                        "apiVersion", object.apiVersion(), "kind", object.ref().kind(), "metadata", metadata)
                .fields());
        object.body().with("status", null).fields().forEach(fields::putIfAbsent);
        return new Mapping(fields, null);
    }

    /** For a Pod, a Job or a binding. What ties it to its node or its old uid goes, and so does what admission will add again. */
    public static Mapping of(Resource object) {
        Mapping body = withoutServerFields(object);
        if (object.kind() == Kind.POD) {
            return Pointer.of("spec", "nodeName")
                    .set(Pointer.of("spec", "ephemeralContainers").set(body, null), null);
        } else if (object.kind() != Kind.JOB || object.spec().isTrue("manualSelector")) {
            return body;
        }
        for (Pointer labels :
                List.of(Pointer.of("metadata", "labels"), Pointer.of("spec", "template", "metadata", "labels"))) {
            for (String name : labels.mappingIn(body).fields().keySet()) {
                body = GENERATED_LABEL.matcher(name).matches()
                        ? labels.child(name).set(body, null)
                        : body;
            }
        }
        return Pointer.of("spec", "selector").set(body, null);
    }
}
