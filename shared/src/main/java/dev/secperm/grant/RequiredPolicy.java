package dev.secperm.grant;

import dev.secperm.admission.Replay;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.scc.Permissiveness;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Schema;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The least policy that admits a workload: its name or level, and how much that allows. */
public record RequiredPolicy(String name, int width) {
    public static final RequiredPolicy NONPRIVILEGED = new RequiredPolicy("nonprivileged", 0);
    public static final RequiredPolicy PRIVILEGED = new RequiredPolicy("privileged", Integer.MAX_VALUE);
    private static final String ANNOTATION = "secperm.dev/policy-level";

    /** Whether its annotation raises the workload to the privileged level. */
    private static boolean raised(Workload workload) {
        return Stream.of(workload.resource().body(), workload.pod())
                .map(Pods::annotations)
                .map(annotations -> Schema.choice(annotations, ANNOTATION, NONPRIVILEGED.name, PRIVILEGED.name))
                .toList()
                .contains(PRIVILEGED.name);
    }

    /** With no policies to try, whatever the baseline level of Pod Security refuses is privileged. */
    public static RequiredPolicy level(Workload workload) {
        return raised(workload)
                        || !new PodSecurityLevel("baseline", KubernetesVersion.NEWEST_TESTED.minor())
                                .check(workload.pod())
                                .isEmpty()
                ? PRIVILEGED
                : NONPRIVILEGED;
    }

    /** Null if none of the policies admits it. */
    public static @Nullable RequiredPolicy among(PolicySelection policies, Workload workload, Replay replay) {
        List<Resource> admitting = policies.admitting(replay.unjudgedPod(workload));
        Resource least = admitting.isEmpty() ? null : admitting.get(raised(workload) ? admitting.size() - 1 : 0);
        return least == null ? null : new RequiredPolicy(least.ref().name(), Permissiveness.of(least));
    }

    /**
     * The lowest level whose policy admits the workload; null if there is none. A policy that is not known is assumed to
     * admit it.
     */
    public static @Nullable RequiredPolicy level(
            PolicySelection policies, Map<String, String> policyOfLevel, Workload workload, Replay replay) {
        Review pod = replay.unjudgedPod(workload);
        List<String> admitting =
                Lists.map(policies.admitting(pod), policy -> policy.ref().name());
        return Stream.of(level(workload), PRIVILEGED)
                .filter(level -> {
                    String policy = policyOfLevel.getOrDefault(level.name, level.name);
                    return !policies.has(pod, policy) || admitting.contains(policy);
                })
                .findFirst()
                .orElse(null);
    }
}
