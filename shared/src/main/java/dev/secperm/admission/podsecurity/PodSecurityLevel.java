package dev.secperm.admission.podsecurity;

import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.List;
import java.util.Objects;

/** A level of the Pod Security Standards, as one minor version defines it. */
public record PodSecurityLevel(String level, int minor) {
    private static final String LABEL = "pod-security.kubernetes.io/";
    private static final int ON_BY_DEFAULT_SINCE = 23;

    /** Refuses a new pod that fails the namespace's {@code enforce} level, and warns of its {@code warn} level. */
    public static void admit(Review review) {
        Resource namespace = review.request().createsPod() ? review.namespace() : null;
        KubernetesVersion server = review.snapshot().version();
        if (namespace == null || !server.atLeast(ON_BY_DEFAULT_SINCE)) {
            return;
        }
        PodSecurityLevel enforced = of(namespace, "enforce", "restricted", server);
        List<Violation> violations = enforced.check(review.object());
        Field<String> label = namespace.labels().textField(LABEL + "enforce");
        if (label != null && !violations.isEmpty()) {
            Cause cause = Cause.written(namespace.ref().display() + " enforces the level " + enforced.level, label)
                    .in(namespace.ref());
            review.remarks()
                    .refusals()
                    .add(new Refusal(
                            namespace.ref(),
                            "Pod Security level " + enforced.level + " refuses",
                            violations,
                            List.of(cause),
                            Evidence.DERIVED));
            return;
        }
        PodSecurityLevel warned = of(namespace, "warn", "privileged", server);
        warned.check(review.object()).stream()
                .map(Violation::text)
                .distinct()
                .forEach(text ->
                        review.remarks().warnings().add("Pod Security level " + warned.level + " will warn: " + text));
    }

    public static boolean labelled(Resource namespace) {
        return namespace.labels().has(LABEL + "enforce") || namespace.labels().has(LABEL + "warn");
    }

    public List<Violation> check(Mapping pod) {
        if (level.equals("privileged")) {
            return List.of();
        }
        boolean restricted = level.equals("restricted");
        List<Violation> violations = new Baseline(pod, minor, restricted).violations();
        return restricted ? Lists.join(violations, new Restricted(pod, minor).violations()) : violations;
    }

    /** A version that is bad, or newer than the server, means the latest. */
    private static PodSecurityLevel of(Resource namespace, String mode, String ifBad, KubernetesVersion server) {
        String level = Objects.requireNonNullElse(namespace.labels().text(LABEL + mode), "privileged");
        String version = namespace.labels().text(LABEL + mode + "-version", "latest");
        int minor =
                version.matches("v1\\.(0|[1-9][0-9]{0,3})") ? Integer.parseInt(version.substring(3)) : server.minor();
        return new PodSecurityLevel(
                List.of("privileged", "baseline", "restricted").contains(level) ? level : ifBad,
                Math.min(minor, server.minor()));
    }
}
