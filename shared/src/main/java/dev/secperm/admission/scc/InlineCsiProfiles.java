package dev.secperm.admission.scc;

import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Cause;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import java.util.List;

/** OpenShift allows an inline CSI volume only where the namespace's Pod Security level reaches its driver's profile. */
final class InlineCsiProfiles {
    private static final String PROFILE = "security.openshift.io/csi-ephemeral-volume-profile";
    private static final List<String> LEVELS = List.of("restricted", "baseline", "privileged");

    private InlineCsiProfiles() {}

    static void check(Review review) {
        List<Mapping> volumes = review.object().mapping("spec").mappings("volumes");
        for (int i = 0; i < volumes.size(); i++) {
            String name = volumes.get(i).mapping("csi").text("driver", "");
            Query query = Query.one(Kind.CSI_DRIVER, "", name);
            if (name.isEmpty()) {
                continue;
            }
            Resource driver = review.snapshot().find(query).orNull();
            Resource namespace = review.namespace();
            String level = namespace == null
                    ? "restricted"
                    : namespace.labels().text("pod-security.kubernetes.io/enforce", "restricted");
            String profile = driver == null ? "privileged" : driver.labels().text(PROFILE, "privileged");
            if (LEVELS.indexOf(level) >= (LEVELS.contains(profile) ? LEVELS.indexOf(profile) : LEVELS.size() - 1)) {
                continue;
            }
            if (driver == null) {
                review.notEvaluated(
                        query.ref(),
                        "OpenShift refuses its inline volumes unless its label " + PROFILE
                                + " allows them, and the CSIDriver is not known",
                        false);
            } else {
                review.refuse(
                        driver.ref(),
                        "OpenShift's check of inline CSI volumes refuses",
                        List.of(Violation.of(
                                Pointer.of("spec", "volumes").child(i),
                                "driver " + name + " counts as " + profile + ", and the namespace is " + level)),
                        List.of(Cause.written(
                                        "a CSIDriver is privileged unless its label " + PROFILE + " says otherwise",
                                        driver.body().at())
                                .in(driver.ref())));
                return;
            }
        }
    }
}
