package dev.secperm.finding.bindings;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.RuleSets;
import dev.secperm.snapshot.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** After a change, a workload's account may no longer do something that it could. */
public final class RightsLost {
    public static final FindingType TYPE = FindingType.of(
                    "rights-lost", Severity.WARNING, "a change takes rights from a workload's account")
            .with(FindingType.Trait.RBAC);

    private static final int MOST_NAMED = 5;

    private RightsLost() {}

    /** One finding for each binding through which something is lost. The account differs if the change gives the workload another. */
    public static List<Finding> between(Rbac before, ObjectRef was, Rbac after, ObjectRef is) {
        EffectiveRights had = EffectiveRights.ofAccount(before, was);
        EffectiveRights has = EffectiveRights.ofAccount(after, is);
        List<Finding> findings = new ArrayList<>();
        for (Grant grant : Lists.join(had.grants(), had.elsewhere())) {
            List<PolicyRule> rules = Objects.requireNonNullElse(grant.rules(), List.of());
            List<Grant> left = after.grants(has.user(), grant.binding().ref().namespace());
            List<Permission> lost = Lists.filter(
                    Lists.any(left, other -> rules.equals(other.rules())) ? List.of() : RuleSets.atoms(rules),
                    permission -> !Lists.any(left, other -> other.allows(permission)));
            if (!lost.isEmpty()) {
                findings.add(finding(grant, lost, was, is, after, Lists.any(left, other -> other.rules() == null)));
            }
        }
        return findings;
    }

    private static Finding finding(
            Grant grant, List<Permission> lost, ObjectRef was, ObjectRef is, Rbac after, boolean unread) {
        Binding binding = grant.binding();
        Resource role = after.role(binding.role());
        Resource newBinding = after.snapshot()
                .find(Objects.requireNonNull(Query.of(binding.ref())))
                .orNull();
        boolean rebound = newBinding != null
                && !Nodes.same(newBinding.body(), binding.resource().body());
        Resource changed = rebound ? newBinding : role;
        String scope = binding.ref().namespace();
        Cause cause = !was.equals(is) || changed == null
                ? Cause.derived("the pod now runs as " + is.display())
                : Cause.written(
                                changed.ref().display()
                                        + (rebound ? " no longer gives it that role" : " no longer allows that"),
                                changed.body().at())
                        .in(changed.ref());
        return Finding.of(
                        TYPE,
                        is.display() + " may no longer "
                                + lost.stream()
                                        .limit(MOST_NAMED)
                                        .map(Permission::toString)
                                        .collect(Collectors.joining(", "))
                                + (lost.size() > MOST_NAMED ? " and " + (lost.size() - MOST_NAMED) + " more" : "")
                                + (scope.isEmpty() ? " in all namespaces" : " in namespace " + scope))
                .keyedBy(binding.ref())
                .at(cause.source())
                .provided(Premise.NOTHING_UNREAD_ALLOWS.unless(!unread))
                .because(Cause.written(
                                binding.ref().display() + " gave " + was.display() + " "
                                        + binding.role().display(),
                                binding.resource().body().at())
                        .in(binding.ref()))
                .because(cause)
                .cure(
                        "if the program uses these rights, keep them in the change, or give them to its account through a Role of its own.");
    }
}
