package dev.secperm.admission.scc;

import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the SCC or PodSecurityPolicy that admits a pod, and fills the pod in by it. */
public record PolicySelection(Kind kind, boolean withDefaults) {
    static final PolicyKind<Resource> SCCS = PolicyKind.plain(Kind.SCC, true);
    static final PolicyKind<Resource> PSPS = PolicyKind.plain(Kind.PSP, true);
    private static final String REQUIRED_SCC = "openshift.io/required-scc";

    private record Trial(
            PodPolicy constraint,
            @Nullable String usable,
            Mapping filled,
            List<Violation> violations,
            boolean changes) {}

    /** The policies in the order in which they are tried, with a namespace's ranges filled in. */
    private record InOrder(PolicySelection selection, NamespaceRanges ranges) implements Derivation<List<PodPolicy>> {
        @Override
        public List<PodPolicy> from(Snapshot snapshot) {
            if (selection.kind == Kind.PSP) {
                return Lists.map(PSPS.in(snapshot, "").policies(), PodPolicy::ofPodSecurityPolicy);
            }
            Map<ObjectRef, Resource> sccs = new HashMap<>();
            Lists.join(
                            selection.withDefaults ? Sccs.DEFAULTS : List.of(),
                            SCCS.in(snapshot, "").policies())
                    .stream()
                    .filter(object -> object.kind() == Kind.SCC)
                    .forEach(scc -> sccs.put(scc.ref(), scc));
            return sccs.values().stream()
                    .sorted(Sccs.ORDER)
                    .map(scc -> Sccs.read(scc, ranges))
                    .toList();
        }
    }

    /** The policies that would accept the pod if its account could use them, the narrowest first. */
    public List<Resource> admitting(Review review) {
        return candidates(review, required(review.object()))
                .filter(constraint -> trial(constraint, review, "").violations.isEmpty())
                .map(PodPolicy::resource)
                .sorted(Comparator.comparingInt(Permissiveness::of)
                        .thenComparing(policy -> policy.ref().name()))
                .toList();
    }

    public boolean has(Review review, String name) {
        return candidates(review, name).findAny().isPresent();
    }

    private Stream<PodPolicy> candidates(Review review, @Nullable String only) {
        return review
                .snapshot()
                .derived(new InOrder(this, Objects.requireNonNullElse(ranges(review), NamespaceRanges.TYPICAL)))
                .stream()
                .filter(policy -> only == null || policy.resource().ref().name().equals(only));
    }

    private @Nullable NamespaceRanges ranges(Review review) {
        return kind == Kind.SCC ? NamespaceRanges.of(review.namespace()) : null;
    }

    private Rbac rbac(Review review) {
        return new Rbac(review.snapshot(), kind == Kind.SCC ? Sccs.ROLES : DefaultRoles.KUBERNETES);
    }

    private @Nullable String required(Mapping pod) {
        return kind == Kind.SCC ? Pods.annotations(pod).text(REQUIRED_SCC) : null;
    }

    /** The annotation in which a pod records its policy. */
    public static String annotation(Kind kind) {
        return kind == Kind.SCC ? "openshift.io/scc" : "kubernetes.io/psp";
    }

    /**
     * Chooses the policy for the pod. The first SCC that accepts it wins. Among PSPs, one that accepts it unchanged goes
     * first.
     *
     * @param mayChange false for the validating pass
     */
    void admit(Review review, boolean mayChange) {
        String recorded = review.recordedPolicy();
        Mapping pod = review.object();
        if (kind == Kind.SCC && Pods.windows(pod)) {
            return;
        }
        String only = recorded == null ? required(pod) : recorded;
        List<Trial> trials = candidates(review, only)
                .map(constraint -> trial(
                        constraint,
                        review,
                        recorded == null ? usable(constraint.resource(), review) : "the pod's annotation names it"))
                .toList();
        Trial winner = winner(trials, mayChange);
        if (mayChange || winner == null) {
            review.choose(IntStream.range(0, trials.size())
                    .mapToObj(i -> choice(
                            trials.get(i),
                            winner,
                            winner == null || trials.subList(0, i).stream().noneMatch(earlier -> earlier == winner),
                            review))
                    .toList());
        }
        noteGaps(review, recorded != null);
        if (winner == null) {
            refuse(review, trials, only, mayChange);
        } else if (mayChange) {
            Resource policy = winner.constraint.resource();

            review.change(
                    Pods.annotation(annotation(kind))
                            .set(winner.filled, Nodes.of(policy.ref().name())),
                    attribution(policy, ranges(review) != null));
        }
    }

    private @Nullable Trial winner(List<Trial> trials, boolean mayChange) {
        List<Trial> fit = trials.stream()
                .filter(trial -> trial.usable != null && trial.violations.isEmpty() && (mayChange || !trial.changes))
                .toList();
        return fit.stream()
                .filter(trial -> kind == Kind.PSP && !trial.changes)
                .findFirst()
                .orElse(fit.isEmpty() ? null : fit.get(0));
    }

    private Attribution attribution(Resource policy, boolean rangeKnown) {
        if (kind == Kind.PSP) {
            return Attribution.to(policy, "make its rule MayRunAs, which checks a group but fills in none");
        }
        Attribution by = Attribution.to(policy, "");
        return rangeKnown
                ? by.known(Evidence.DERIVED, "by the namespace's id range")
                : by.known(Evidence.ASSUMED, "by a typical id range");
    }

    private Trial trial(PodPolicy constraint, Review review, @Nullable String usable) {
        Mapping pod = review.object();
        if (usable == null) {
            return new Trial(constraint, null, pod, List.of(), false);
        }
        Mapping filled = new PolicyDefaults(constraint).fill(pod);
        return new Trial(
                constraint,
                usable,
                filled,
                PolicyChecks.of(constraint, filled, review.snapshot().version()),
                !Nodes.same(pod, filled));
    }

    /** How the pod's account or its creator comes to use the policy; null if neither may. */
    private @Nullable String usable(Resource policy, Review review) {
        String namespace = review.request().namespace();
        for (User user : List.of(User.account(namespace, Pods.account(review.object())), review.user())) {
            if (user.superuser()
                    || policy.body().texts("users").contains(user.name())
                    || policy.body().texts("groups").stream().anyMatch(user.groups()::contains)) {
                return "usable by " + user.name();
            }
            for (Permission use : Permission.toUse(kind, policy.ref().name())) {
                Grant grant = rbac(review).granting(user, namespace, use);
                if (grant != null) {
                    return "usable through " + grant.binding().ref().display();
                }
            }
        }
        return null;
    }

    private Remark.Choice choice(Trial trial, @Nullable Trial winner, boolean tried, Review review) {
        String why;
        if (trial.usable == null) {
            why = "not usable by service account " + Pods.account(review.object()) + " or by the pod's creator";
        } else if (trial == winner) {
            why = trial.usable;
        } else if (!trial.violations.isEmpty()) {
            why = trial.violations.stream().map(Violation::text).distinct().collect(Collectors.joining("; "));
        } else {
            why = tried ? "it would change the pod" : "it comes later in the order";
        }
        return new Remark.Choice(trial.constraint.resource().ref(), trial == winner, tried, why);
    }

    private void noteGaps(Review review, boolean recorded) {
        if (recorded) {
            return;
        }
        for (Query query : rbac(review).withheld(review.request().namespace())) {
            review.notEvaluated(
                    query.ref(), "you may not list them, and they may make another " + kind.title() + " usable", true);
        }
        if (review.snapshot().find(Query.all(Kind.CLUSTER_ROLE_BINDING, "")) instanceof Lookup.NotGiven) {
            review.note(Cause.assumed("the input and the default roles are taken as all the RBAC there is"));
        }
    }

    /** Reports the violations of the nearest usable policy, which is the one with the fewest that no edit can cure. */
    private void refuse(Review review, List<Trial> trials, @Nullable String only, boolean mayChange) {
        String name = kind == Kind.SCC ? "SCC" : kind.title();
        Trial nearest = trials.stream()
                .filter(trial -> trial.usable != null)
                .min(Comparator.comparingLong((Trial trial) -> trial.violations.stream()
                                .filter(violation -> violation.cures().isEmpty())
                                .count())
                        .thenComparingInt(trial -> trial.violations.size()))
                .orElse(null);
        List<Violation> violations;
        if (nearest == null) {
            violations = List.of(
                    only == null
                            ? Violation.of(
                                    Pointer.of("spec", "serviceAccountName"),
                                    "service account " + Pods.account(review.object()) + " may use no " + name)
                            : Violation.of(
                                    Pods.annotation(REQUIRED_SCC),
                                    "the required SCC " + only
                                            + (trials.isEmpty() ? " does not exist" : " is not usable")));
        } else if (nearest.violations.isEmpty() && !mayChange) {
            violations = Difference.between(review.object(), nearest.filled).stream()
                    .map(change -> Violation.of(
                            change.path(), change.path().last() + " must be set, and a webhook left it out"))
                    .toList();
        } else {
            violations = nearest.violations;
        }
        ObjectRef policy = nearest == null
                ? new ObjectRef(kind.title(), "", Objects.toString(only, ""))
                : nearest.constraint.resource().ref();
        review.refuse(
                policy,
                nearest == null ? "no usable " + name + " admits" : name + " " + policy.name() + " refuses",
                violations);
    }
}
