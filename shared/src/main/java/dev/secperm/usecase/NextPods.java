package dev.secperm.usecase;

import dev.secperm.admission.blame.Submission;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks, from a cluster's objects, those that will make its next pods. */
public final class NextPods {
    private NextPods() {}

    /** Skips a pod or ReplicaSet whose controller is among the objects, and anything that has finished. */
    public static List<Resource> among(List<Resource> objects) {
        Set<ObjectRef> present =
                objects.stream().filter(Pods::areRunBy).map(Resource::ref).collect(Collectors.toSet());
        return objects.stream()
                .filter(object -> Pods.areRunBy(object) || NotJudged.of(object) != null)
                .filter(object -> !object.stored() || !(present.contains(object.controller()) || finished(object)))
                .map(object -> object.kind() == Kind.POD && object.stored() ? asSent(object) : object)
                .toList();
    }

    private static boolean finished(Resource object) {
        ObjectRef controller = object.controller();
        if (object.kind() == Kind.POD) {
            // A kubelet starts its static pods whatever admission says of their mirrors.
            return List.of("Succeeded", "Failed").contains(object.status().text("phase", ""))
                    || (controller != null && controller.kind().equals("Node"));
        } else if (object.kind() == Kind.JOB) {
            return Lists.any(
                    object.status().mappings("conditions"),
                    condition -> List.of("Complete", "Failed").contains(condition.text("type", ""))
                            && "True".equals(condition.text("status")));
        }
        return controller != null
                && Nodes.display(object.spec().get("replicas")).equals("0");
    }

    private static Resource asSent(Resource pod) {
        Mapping sent = Submission.of(pod);
        Mapping metadata =
                pod.metadata().only(List.of("name", "namespace", "labels", "annotations", "ownerReferences"));
        return pod.withBody(pod.body()
                .with("status", null)
                .with("metadata", metadata)
                .with("spec", sent.mapping("spec").with("ephemeralContainers", null)));
    }
}
