package dev.secperm.admission.scc;

import dev.secperm.admission.request.Remarks;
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
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the SCC or PodSecurityPolicy that admits a pod, and fills the pod in by it. */
public final class PolicySelection {
    public static final String REQUIRED_SCC = "openshift.io/required-scc";

    private record Trial(
            PodPolicy constraint,
            @Nullable String usable,
            Mapping filled,
            List<Violation> violations,
            boolean changes) {}

    private final Kind kind;
    private final List<Resource> policies;
    private final Rbac rbac;
    private final Map<NamespaceRanges, List<PodPolicy>> read = new HashMap<>();

    /** The policies are all SCCs, or all PSPs. */
    public PolicySelection(Kind kind, Collection<Resource> policies, Rbac rbac) {
        this.kind = kind;
        this.policies = policies.stream()
                .sorted(
                        kind == Kind.SCC
                                ? Sccs.ORDER
                                : Comparator.comparing(policy -> policy.ref().name()))
                .toList();
        this.rbac = rbac;
    }

    public Kind kind() {
        return kind;
    }

    /** Those that would accept the pod if its account might use them, the narrowest first. */
    public List<Resource> admitting(Review review) {
        NamespaceRanges own = kind == Kind.SCC ? NamespaceRanges.of(review.namespace()) : null;
        String only = required(review.object());
        return constraints(Objects.requireNonNullElse(own, NamespaceRanges.TYPICAL)).stream()
                .filter(constraint ->
                        only == null || constraint.resource().ref().name().equals(only))
                .filter(constraint -> trial(constraint, review, "").violations.isEmpty())
                .map(PodPolicy::resource)
                .sorted(Comparator.comparingInt(Permissiveness::of)
                        .thenComparing(policy -> policy.ref().name()))
                .toList();
    }

    public boolean has(String name) {
        return Lists.any(policies, policy -> policy.ref().name().equals(name));
    }

    private @Nullable String required(Mapping pod) {
        return kind == Kind.SCC ? Pods.annotations(pod).text(REQUIRED_SCC) : null;
    }

    /** The annotation in which a pod records its policy. */
    public static String annotation(Kind kind) {
        return kind == Kind.SCC ? "openshift.io/scc" : "kubernetes.io/psp";
    }

    /**
     * Of SCCs the first that accepts the pod wins. Of PSPs the first that accepts it unchanged does, if there is one.
     *
     * @param mayChange false for the validating pass
     * @param recorded the name of the policy that is known to have won; null to work it out
     */
    public void admit(Review review, boolean mayChange, @Nullable String recorded) {
        Mapping pod = review.object();
        if (!review.request().createsPod() || (kind == Kind.SCC && Pods.windows(pod))) {
            return;
        }
        NamespaceRanges own = kind == Kind.SCC ? NamespaceRanges.of(review.namespace()) : null;
        String only = recorded == null ? required(pod) : recorded;
        List<Trial> trials = constraints(Objects.requireNonNullElse(own, NamespaceRanges.TYPICAL)).stream()
                .filter(constraint ->
                        only == null || constraint.resource().ref().name().equals(only))
                .map(constraint -> trial(
                        constraint,
                        review,
                        recorded == null ? usable(constraint.resource(), review) : "the pod's annotation names it"))
                .toList();
        Trial winner = winner(trials, mayChange);
        if (mayChange || winner == null) {
            review.remarks().choices().clear();
            trials.forEach(trial -> review.remarks()
                    .choices()
                    .add(choice(
                            trial, winner, winner == null || trials.indexOf(trial) <= trials.indexOf(winner), review)));
        }
        noteGaps(review, recorded != null);
        if (winner == null) {
            refuse(review, trials, only, mayChange);
        } else if (mayChange) {
            Resource policy = winner.constraint.resource();

            review.change(
                    Pods.annotation(annotation(kind))
                            .set(winner.filled, Nodes.of(policy.ref().name())),
                    attribution(policy, own != null));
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

    private List<PodPolicy> constraints(NamespaceRanges ranges) {
        return read.computeIfAbsent(
                ranges,
                key -> policies.stream()
                        .map(policy ->
                                kind == Kind.SCC ? Sccs.read(policy, ranges) : PodPolicy.ofPodSecurityPolicy(policy))
                        .toList());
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
            for (String group : kind == Kind.SCC ? List.of(kind.group()) : List.of(kind.group(), "extensions")) {
                Grant grant = rbac.granting(
                        user,
                        namespace,
                        new Permission("use", group, kind.plural(), policy.ref().name()));
                if (grant != null) {
                    return "usable through " + grant.binding().ref().display();
                }
            }
        }
        return null;
    }

    private Remarks.Choice choice(Trial trial, @Nullable Trial winner, boolean tried, Review review) {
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
        return new Remarks.Choice(trial.constraint.resource().ref(), trial == winner, tried, why);
    }

    private void noteGaps(Review review, boolean recorded) {
        if (recorded) {
            return;
        }
        for (Query query : rbac.withheld(review.request().namespace())) {
            review.remarks()
                    .notEvaluated()
                    .add(new Remarks.NotEvaluated(
                            query.ref(),
                            "you may not list them, and they may make another " + kind.title() + " usable",
                            true));
        }
        if (review.snapshot().find(Query.all(Kind.CLUSTER_ROLE_BINDING, "")) instanceof Lookup.NotGiven) {
            review.remarks()
                    .context()
                    .add(Cause.assumed("the input and the default roles are taken as all the RBAC there is"));
        }
    }

    /** The violations shown are those of the usable policy that asks the least that the pod cannot give. */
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
