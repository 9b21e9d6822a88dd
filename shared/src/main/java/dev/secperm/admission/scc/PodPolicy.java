package dev.secperm.admission.scc;

import dev.secperm.admission.request.IdRules;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An SCC or a PodSecurityPolicy, with the namespace's ranges filled in.
 *
 * @param options its other fields, by the names that a PodSecurityPolicy gives them
 * @param seLinux the options that it demands; null for any
 */
record PodPolicy(
        Resource resource,
        IdRules ids,
        Mapping options,
        @Nullable Mapping seLinux,
        Profiles seccomp,
        Profiles appArmor) {
    static final String SECCOMP_POD = "seccomp.security.alpha.kubernetes.io/pod";
    static final String APP_ARMOR_CONTAINER = "container.apparmor.security.beta.kubernetes.io/";

    /** The default is empty if there is none. Null allows any profile, and an empty list none. */
    record Profiles(String byDefault, @Nullable List<String> allowed) {
        static final Profiles ANY = new Profiles("", null);

        boolean allow(String profile) {
            if (allowed == null || allowed.contains("*") || allowed.contains(profile)) {
                return true;
            }
            List<String> runtimeDefault = List.of("runtime/default", "docker/default");
            return profile.isEmpty()
                    ? allowed.isEmpty()
                    : runtimeDefault.contains(profile) && allowed.stream().anyMatch(runtimeDefault::contains);
        }
    }

    static PodPolicy ofPodSecurityPolicy(Resource policy) {
        Mapping spec = policy.spec();
        Mapping seLinux = spec.mapping("seLinux");
        return new PodPolicy(
                policy,
                IdRules.of(spec),
                spec,
                seLinux.text("rule", "").equals("MustRunAs") ? seLinux.mapping("seLinuxOptions") : null,
                profiles(policy, "seccomp.security.alpha.kubernetes.io/", List.of()),
                profiles(policy, "apparmor.security.beta.kubernetes.io/", null));
    }

    boolean scc() {
        return resource.kind() == Kind.SCC;
    }

    boolean allowsEscalation() {
        return !options.has("allowPrivilegeEscalation") || options.isTrue("allowPrivilegeEscalation");
    }

    /** A seccomp profile in the words of the annotation; empty if the context has none. */
    static String seccompOf(Mapping context) {
        Mapping profile = context.mapping("seccompProfile");
        return switch (profile.text("type", "")) {
            case "RuntimeDefault" -> "runtime/default";
            case "Unconfined" -> "unconfined";
            case "Localhost" -> "localhost/" + profile.text("localhostProfile", "");
            default -> "";
        };
    }

    static String seccompOfPod(Mapping pod) {
        return Pods.annotations(pod).text(SECCOMP_POD, seccompOf(Pods.context(pod)));
    }

    private static Profiles profiles(Resource policy, String prefix, @Nullable List<String> ifUnlisted) {
        String allowed = policy.annotation(prefix + "allowedProfileNames");
        return new Profiles(
                Objects.toString(policy.annotation(prefix + "defaultProfileName"), ""),
                allowed == null ? ifUnlisted : List.of(allowed.split(",", -1)));
    }
}
