package dev.secperm.admission.settling;

import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.request.Request;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import java.util.List;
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

    private static final List<Fixed> FIXED = List.of(
            new Fixed(
                    Kind.JOB,
                    "template|selector|completions|completionMode|podFailurePolicy|successPolicy|backoffLimitPerIndex|managedBy"),
            new Fixed(Kind.STATEFUL_SET, "selector|serviceName|podManagementPolicy|volumeClaimTemplates"),
            new Fixed(Kind.DEPLOYMENT, "selector"),
            new Fixed(Kind.REPLICA_SET, "selector"),
            new Fixed(Kind.DAEMON_SET, "selector"),
            new Fixed(Kind.CLAIM, "accessModes|selector|volumeMode|dataSource|dataSourceRef"));

    /** The fields of a kind's spec that no update may change, as a regular expression. */
    private record Fixed(Kind kind, String fields) {}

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
            Kind frozen = updates && !createsOnly ? immutableIn(rule, place) : null;
            if (frozen != null) {
                return new Rejection(
                        "an update of an older " + frozen.title() + " will fail: " + place + " cannot change",
                        "the API server refuses any update that changes this field, even one that only removes a finalizer",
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

    /** A kind that the rule matches, and in which this place cannot change. */
    private static @Nullable Kind immutableIn(Mutation rule, String place) {
        if (rule.match().takes("", Kind.POD.title()) && immutableInPod(rule, place)) {
            return Kind.POD;
        }
        return FIXED.stream()
                .filter(fixed -> rule.match().takes(fixed.kind.group(), fixed.kind.title())
                        && place.matches("spec\\.(" + fixed.fields + ")\\b.*"))
                .map(Fixed::kind)
                .findFirst()
                .orElse(null);
    }

    /** A rule for every kind that writes into a template does not mean pods. */
    private static boolean immutableInPod(Mutation rule, String place) {
        return rule.location().startsWith("spec")
                && !place.matches("spec\\.(template|jobTemplate)\\b.*")
                && !MUTABLE_IN_POD.matcher(place).matches();
    }
}
