package dev.secperm.admission.podsecurity;

import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A level of the Pod Security Standards, as one minor version defines it. */
public record PodSecurityLevel(String level, int minor) {
    static final String LABEL = "pod-security.kubernetes.io/";

    public static boolean labelled(Resource namespace) {
        return namespace.labels().has(LABEL + "enforce") || namespace.labels().has(LABEL + "warn");
    }

    public static @Nullable String enforceLabel(Resource namespace) {
        return namespace.labels().text(LABEL + "enforce");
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
    static PodSecurityLevel of(Resource namespace, String mode, String ifBad, KubernetesVersion server) {
        String level = Objects.requireNonNullElse(namespace.labels().text(LABEL + mode), "privileged");
        String version = namespace.labels().text(LABEL + mode + "-version", "latest");
        int minor =
                version.matches("v1\\.(0|[1-9][0-9]{0,3})") ? Integer.parseInt(version.substring(3)) : server.minor();
        return new PodSecurityLevel(
                List.of("privileged", "baseline", "restricted").contains(level) ? level : ifBad,
                Math.min(minor, server.minor()));
    }
}
