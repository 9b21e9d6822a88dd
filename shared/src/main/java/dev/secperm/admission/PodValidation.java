package dev.secperm.admission;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The API server's own validation, as far as it refuses what a mutation has added to a pod. */
public final class PodValidation implements AdmissionPlugin {
    @Override
    public void validate(Review review) {
        for (Violation violation : review.request().createsPod() && review.mark() > 0
                ? violations(review.object())
                : List.<Violation>of()) {
            if (violation.path().in(review.object()) instanceof Mapping added && added.at() instanceof Attribution by) {
                review.refuse(
                        Objects.requireNonNullElse(
                                by.by(), review.request().resource().ref()),
                        "after " + by.setter() + " has changed it, the API server refuses",
                        List.of(violation),
                        List.of(by.cause("added " + violation.path().display(review.object()))));
                return;
            }
        }
    }

    public static boolean passes(Mapping pod) {
        return !Lists.any(
                violations(pod),
                violation -> violation.path().in(pod) instanceof Mapping added && added.at() instanceof Attribution);
    }

    private static List<Violation> violations(Mapping pod) {
        List<Violation> violations = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> volumes = pod.mapping("spec").mappings("volumes").stream()
                .map(volume -> volume.text("name", ""))
                .collect(Collectors.toSet());
        for (Pods.Slot container : Pods.containers(pod)) {
            if (container.node().text("image", "").isEmpty()
                    || container.name().isEmpty()
                    || !names.add(container.name())) {
                violations.add(Violation.of(
                        container.path(),
                        "container " + container.name()
                                + (container.node().text("image", "").isEmpty()
                                        ? " has no image"
                                        : " has an empty or duplicate name")));
            }
            List<Mapping> mounts = container.node().mappings("volumeMounts");
            Set<String> paths = new HashSet<>();
            for (int i = 0; i < mounts.size(); i++) {
                Mapping mount = mounts.get(i);
                String path = mount.text("mountPath", "");
                boolean known = volumes.contains(mount.text("name", ""));
                if (path.isEmpty()
                        || !paths.add(path)
                        || (!known && mount.at() instanceof Attribution && !claimed(pod, mount))) {
                    violations.add(Violation.of(
                            container.path().child("volumeMounts").child(i),
                            "container " + container.name() + " mounts " + mount.text("name", "")
                                    + (known ? " at an empty or duplicate path" : ", which is no volume of the pod")));
                }
            }
        }
        return violations;
    }

    /** A template has no volume for a StatefulSet's claim, so a mount that the author wrote is taken as proof of one. */
    private static boolean claimed(Mapping pod, Mapping mount) {
        return Pods.containers(pod).stream()
                .flatMap(container -> container.node().mappings("volumeMounts").stream())
                .anyMatch(other ->
                        !(other.at() instanceof Attribution) && Nodes.same(other.get("name"), mount.get("name")));
    }
}
