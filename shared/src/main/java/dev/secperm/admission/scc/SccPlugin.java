package dev.secperm.admission.scc;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** SCC and PodSecurityPolicy admission. With {@code openshift}, the default SCCs are in force in every namespace. */
public record SccPlugin(boolean openshift) implements AdmissionPlugin {
    private static final int PSP_REMOVED_IN = 25;
    private static final Set<String> RUN_LEVEL_NAMESPACES =
            Set.of("default", "kube-system", "kube-public", "openshift", "openshift-infra", "openshift-node");

    @Override
    public List<MutatingStep> mutators(Review review) {
        return Lists.map(selections(review), selection -> MutatingStep.builtIn(sent -> selection.admit(sent, true)));
    }

    @Override
    public void validate(Review review) {
        if (review.reinvoked()) {
            selections(review).forEach(selection -> selection.admit(review, false));
        }
        if (Pods.onOpenShift(review.object()) && review.request().createsPod()) {
            InlineCsiProfiles.check(review);
        }
    }

    /** The PSPs and the SCCs that govern a new pod, where there are any. */
    public List<PolicySelection> selections(Review review) {
        if (!review.request().createsPod()) {
            return List.of();
        }
        Snapshot snapshot = review.snapshot();
        List<PolicySelection> found = new ArrayList<>();
        if (snapshot.versionKnown() && snapshot.version().atLeast(PSP_REMOVED_IN)) {
            if (!snapshot.known(Kind.PSP, "").isEmpty()) {
                review.note(Cause.derived("Kubernetes " + snapshot.version()
                        + " has no PodSecurityPolicy, so those in the input do nothing"));
            }
        } else if (!PolicySelection.PSPS.read(review, "").isEmpty()) {
            found.add(new PolicySelection(Kind.PSP, false));
        }
        boolean none = PolicySelection.SCCS.read(review, "").isEmpty();
        boolean defaults = openshift
                || (!snapshot.complete(Kind.SCC, "") && (!none || NamespaceRanges.annotated(review.namespace())));
        if ((defaults || !none) && exempt(review)) {
            review.note(Cause.derived(
                    "OpenShift applies no SCC in namespace " + review.request().namespace()));
            return found;
        }
        if (defaults) {
            review.note(Cause.assumed("OpenShift's default SCCs are in force"));
        }
        if (defaults || !none) {
            found.add(new PolicySelection(Kind.SCC, defaults));
        }
        return found;
    }

    /**
     * Whether OpenShift skips SCCs in the namespace. A manifest that names none is taken to go to an ordinary project, and
     * not to {@code default}.
     */
    private static boolean exempt(Review review) {
        Resource namespace = review.namespace();
        if (review.request().resource().namespaceAssumed() && (namespace == null || !namespace.stored())) {
            return false;
        }
        return RUN_LEVEL_NAMESPACES.contains(review.request().namespace())
                || (namespace != null
                        && List.of("0", "1").contains(namespace.labels().text("openshift.io/run-level", "")));
    }
}
