package dev.secperm.admission;

import dev.secperm.admission.gatekeeper.Gatekeeper;
import dev.secperm.admission.kubewarden.KubewardenPolicy;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.policy.Breakage;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.scc.NamespaceRanges;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Rbac;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API server's order: built-in plugins, webhooks by name, one more round if a webhook changed anything, then validation. */
public final class Chain {
    private static final int PSP_REMOVED_IN = 25;

    private record Hook(String configuration, boolean reinvoked, Consumer<Review> call) {}

    private final Snapshot snapshot;
    private final boolean openshift;
    private final Policies policies;
    private final OwnPolicies own;
    private final Gatekeeper gatekeeper;
    private final Map<Boolean, List<PolicySelection>> selections = new HashMap<>();

    /** {@code parsed} keeps policies from one chain to the next, by the identity of their resources. */
    public Chain(Snapshot snapshot, boolean openshift, Breakage breakage, Map<Resource, Object> parsed) {
        this.snapshot = snapshot;
        this.openshift = openshift;
        this.policies = new Policies(snapshot, parsed);
        this.own = OwnPolicies.of(policies.mutations(), policies.identities(), breakage);
        this.gatekeeper = Gatekeeper.of(policies.mutators());
    }

    public Policies policies() {
        return policies;
    }

    /** {@code recorded} names the SCC or PSP that is known to have won, if any. */
    void run(Review review, @Nullable ObjectRef recorded) {
        List<KubewardenPolicy> kubewarden = policies.kubewarden(review.request().namespace());
        List<Hook> hooks = hooks(kubewarden);
        List<PolicySelection> builtIn = review.request().createsPod() ? selections(review) : List.of();
        String name = recorded == null ? null : recorded.name();
        new ForeignPolicies(policies)
                .note(
                        review,
                        kubewarden.stream().map(KubewardenPolicy::configuration).collect(Collectors.toSet()));
        review.remarks().notEvaluated().addAll(policies.gaps(review.request().namespace()));

        builtIn.forEach(selection -> selection.admit(review, true, name));
        Mapping beforeHooks = review.object();
        Map<Hook, Mapping> left = new IdentityHashMap<>();
        for (Hook hook : hooks) {
            call(hook.call, review);
            left.put(hook, review.object());
        }
        if (review.object() != beforeHooks) {
            builtIn.forEach(selection -> call(again -> selection.admit(again, true, name), review));
            hooks.stream()
                    .filter(hook -> hook.reinvoked && left.get(hook) != review.object())
                    .forEachOrdered(hook -> call(hook.call, review));
        }
        if (review.refused()) {
            return;
        }
        PodSecurityLevel.admit(review);
        if (review.object() != beforeHooks) {
            builtIn.forEach(selection -> selection.admit(review, false, name));
        }
        kubewarden.stream().filter(policy -> !policy.mutating()).forEach(policy -> policy.admit(review));
        if (!own.none() && reaches(Kind.VALIDATING_WEBHOOKS, Webhook::secperms, review)) {
            own.validate(review);
        }
    }

    /** The roles that come with the SCCs which this namespace has by default. */
    public List<Resource> defaultsFor(@Nullable Resource namespace) {
        return openshift
                        || (snapshot.known(Kind.SCC, "").isEmpty()
                                && !snapshot.complete(Kind.SCC, "")
                                && NamespaceRanges.annotated(namespace))
                ? Sccs.DEFAULTS
                : List.of();
    }

    private static void call(Consumer<Review> step, Review review) {
        if (!review.refused()) {
            step.accept(review);
        }
    }

    private List<Hook> hooks(List<KubewardenPolicy> kubewarden) {
        List<Hook> hooks = new ArrayList<>();
        kubewarden.stream()
                .filter(KubewardenPolicy::mutating)
                .forEach(policy -> hooks.add(new Hook(policy.configuration(), false, policy::admit)));
        if (!gatekeeper.mutators().isEmpty()) {
            hooks.add(hook(
                    Webhook::gatekeepersMutator,
                    Gatekeeper.CONFIGURATION,
                    false,
                    review -> gatekeeper.admit(review, "Original")));
        }
        if (!own.none()) {
            hooks.add(hook(Webhook::secperms, OwnPolicies.CONFIGURATION, true, own::mutate));
        }
        hooks.sort(Comparator.comparing(Hook::configuration));
        return hooks;
    }

    /** An engine whose configuration is not in the snapshot is taken to be installed as its makers ship it. */
    private Hook hook(Predicate<Webhook> its, String usualName, boolean usuallyReinvoked, Consumer<Review> engine) {
        Optional<Webhook> installed =
                policies.webhooks(Kind.MUTATING_WEBHOOKS).stream().filter(its).findFirst();
        return new Hook(
                installed.map(webhook -> webhook.configuration().name()).orElse(usualName),
                installed.map(Webhook::reinvoked).orElse(usuallyReinvoked),
                review -> {
                    if (installed.isEmpty() && snapshot.complete(Kind.MUTATING_WEBHOOKS, "")) {
                        review.remarks()
                                .context()
                                .add(Cause.assumed("the cluster has no webhook configuration " + usualName
                                        + "; its policies are replayed as if it had"));
                    }
                    if (reaches(Kind.MUTATING_WEBHOOKS, its, review)) {
                        engine.accept(review);
                    }
                });
    }

    private boolean reaches(Kind kind, Predicate<Webhook> its, Review review) {
        List<Webhook> installed = policies.webhooks(kind).stream().filter(its).toList();
        return installed.isEmpty()
                || installed.stream().anyMatch(webhook -> webhook.scope().takes(review) != Truth.NO);
    }

    /** The PSPs and the SCCs that govern this pod, where there are any. */
    public List<PolicySelection> selections(Review review) {
        List<Resource> defaults = defaultsFor(review.namespace());
        boolean pspServed = !snapshot.versionKnown() || !snapshot.version().atLeast(PSP_REMOVED_IN);
        if (!pspServed && !snapshot.known(Kind.PSP, "").isEmpty()) {
            review.remarks()
                    .context()
                    .add(Cause.derived("Kubernetes " + snapshot.version()
                            + " has no PodSecurityPolicy, so those in the input do nothing"));
        }
        List<PolicySelection> found = selections.computeIfAbsent(defaults.isEmpty(), key -> {
            Map<ObjectRef, Resource> sccs = new HashMap<>();
            Lists.join(defaults, policies.all(Kind.SCC)).stream()
                    .filter(object -> object.kind() == Kind.SCC)
                    .forEach(scc -> sccs.put(scc.ref(), scc));
            List<Resource> psps = pspServed ? policies.all(Kind.PSP) : List.of();
            Rbac rbac = new Rbac(snapshot, sccs.isEmpty() ? List.of() : Sccs.DEFAULTS, Map.of());
            return Stream.of(
                            psps.isEmpty() ? null : new PolicySelection(Kind.PSP, psps, rbac),
                            sccs.isEmpty() ? null : new PolicySelection(Kind.SCC, sccs.values(), rbac))
                    .filter(Objects::nonNull)
                    .toList();
        });
        if (!defaults.isEmpty()) {
            review.remarks().context().add(Cause.assumed("OpenShift's default SCCs are in force"));
        }
        return found;
    }
}
