package dev.secperm.admission.settling;

import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.request.Request;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes that the API server rejects after a webhook has made them. */
public final class Downstream {
    private static final Pattern MUTABLE_IN_POD = Pattern.compile(
            "spec\\.((initC|c)ontainers\\[.*]\\.image|activeDeadlineSeconds|tolerations.*|terminationGracePeriodSeconds|schedulingGates.*)");
    private static final Pattern RESERVED_LABEL = Pattern.compile("([^/]*\\.)?(kubernetes|k8s)\\.io/.*");
    private static final Pattern KUBELETS_LABEL = Pattern.compile(
            "([^/]*\\.)?(kubelet|node)\\.kubernetes\\.io/.*|kubernetes\\.io/(hostname|os|arch)"
                    + "|beta\\.kubernetes\\.io/(os|arch|instance-type)|(topology|failure-domain\\.beta)\\.kubernetes\\.io/(zone|region)");

    public record Rejection(String what, String why, String cure) {}

    private Downstream() {}

    /** Null if nothing that the rule writes is known to be rejected. */
    public static @Nullable Rejection of(Footprint footprint) {
        Mutation rule = footprint.rule();
        boolean updates = rule.operations().contains(Request.Operation.UPDATE);
        boolean meetsKubelet = rule.match().takes("", Kind.NODE.title())
                && !rule.match().scope().equals("Namespaced")
                && !Glob.any(rule.match().excludedUsers(), "system:node:any-node");
        boolean createsOnly = rule.when() != null
                && rule.when().literals().stream().anyMatch(literal -> "CREATE".equals(Nodes.scalar(literal)));
        for (Footprint.Write write : footprint.writes()) {
            String place = write.place().toString();
            String label = place.startsWith("metadata.labels.") ? place.substring("metadata.labels.".length()) : "";
            if (updates && !createsOnly && rule.match().takes("", Kind.POD.title()) && immutableInPod(rule, place)) {
                return new Rejection(
                        "an update of an older pod will fail: " + place + " cannot change",
                        "the API server refuses any update that changes this field of a pod, even one that only removes a finalizer",
                        "leave UPDATE out of match.operations.");
            } else if (meetsKubelet
                    && ((RESERVED_LABEL.matcher(label).matches()
                                    && !KUBELETS_LABEL.matcher(label).matches())
                            || (updates && place.startsWith("spec.taints")))) {
                return new Rejection(
                        "a kubelet's own requests will fail: it may not set " + place,
                        "NodeRestriction runs again after the webhooks, and blames the kubelet for what they added",
                        "add \"system:node:*\" to match.excludedUsers.");
            }
        }
        return null;
    }

    /** A rule for every kind that writes into a template does not mean pods. */
    private static boolean immutableInPod(Mutation rule, String place) {
        return rule.location().startsWith("spec")
                && !place.matches("spec\\.(template|jobTemplate)\\b.*")
                && !MUTABLE_IN_POD.matcher(place).matches();
    }
}
