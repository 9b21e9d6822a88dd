package dev.secperm.admission.blame;

import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.podsecurity.PodSecurityPlugin;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The refuser in an API server's earlier message, where the replay knows better what it does today.
 *
 * @param gone whether the cluster no longer enforces it
 */
record NamedRefuser(ObjectRef policy, boolean gone) {
    private static final Pattern VALIDATING_POLICY =
            Pattern.compile("ValidatingAdmissionPolicy '([^']+)' (with binding '[^']+' )?denied request");

    /** Null if the message must stand. The function replays the same pod in another world. */
    static @Nullable NamedRefuser in(
            String message, String namespace, Remarks replayed, Snapshot snapshot, Function<Snapshot, Remarks> replay) {
        // A webhook may quote either form, as Kyverno does for its Pod Security rules.
        if (message.contains("admission webhook")) {
            return null;
        }
        Matcher named = VALIDATING_POLICY.matcher(message);
        if (named.find()) {
            return validatingPolicy(Query.one(Kind.VALIDATING_POLICY, "", named.group(1)), replayed, snapshot, replay);
        }
        return message.contains("violates PodSecurity") ? podSecurity(namespace, replayed, snapshot) : null;
    }

    @Nullable
    Refusal refusalIn(Remarks remarks) {
        return remarks.refusals().stream()
                .filter(refusal -> policy.equals(refusal.policy()))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable NamedRefuser validatingPolicy(
            Query query, Remarks replayed, Snapshot snapshot, Function<Snapshot, Remarks> replay) {
        if (!snapshot.complete(Kind.VALIDATING_POLICY, "")) {
            return null;
        }
        ObjectRef ref = query.ref();
        boolean pending = snapshot.isPending(ref);
        Snapshot cluster = pending ? snapshot.beforeApplying(List.of(ref)) : snapshot;
        Resource stored = cluster.find(query).orNull();
        if (stored == null || unbound(ref, cluster)) {
            return new NamedRefuser(ref, true);
        } else if (!evaluated(stored, replayed, snapshot)) {
            return null;
        }
        // An unknown mutation may be what the policy refused, unless the cluster's version refuses the pod without it.
        NamedRefuser refuser = new NamedRefuser(ref, false);
        return !replayed.mayBeMutated() || (pending && refuser.refusalIn(replay.apply(cluster)) != null)
                ? refuser
                : null;
    }

    private static boolean unbound(ObjectRef policy, Snapshot cluster) {
        return cluster.complete(Kind.VALIDATING_BINDING, "")
                && !Lists.any(
                        cluster.known(Kind.VALIDATING_BINDING, ""),
                        binding -> policy.name().equals(binding.spec().text("policyName")));
    }

    /** A policy that another engine generated is replayed under its owner's name, if at all. */
    private static boolean evaluated(Resource policy, Remarks replayed, Snapshot snapshot) {
        return policy.metadata().mappings("ownerReferences").isEmpty()
                && snapshot.complete(Kind.VALIDATING_BINDING, "")
                && !Lists.any(
                        replayed.notEvaluated(),
                        gap -> gap.policy().equals(policy.ref())
                                || gap.policy().kind().equals(Kind.VALIDATING_BINDING.title()));
    }

    /** Without a label, the API server's default level holds, and no client can read that. */
    private static @Nullable NamedRefuser podSecurity(String name, Remarks replayed, Snapshot snapshot) {
        Resource namespace = snapshot.find(Query.one(Kind.NAMESPACE, "", name)).orNull();
        if (namespace == null || !snapshot.version().atLeast(PodSecurityPlugin.ON_BY_DEFAULT_SINCE)) {
            return null;
        }
        String level = PodSecurityLevel.enforceLabel(namespace);
        return level != null && (level.equals("privileged") || !replayed.mayBeMutated())
                ? new NamedRefuser(namespace.ref(), false)
                : null;
    }
}
