package dev.secperm.finding.bindings;

import dev.secperm.apply.Apply;
import dev.secperm.apply.Obstacle;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.RuleSets;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Words the obstacles to an apply. */
public final class ApplyFindings {
    public static final FindingType VERB_MISSING =
            FindingType.of("verb-missing", Severity.ERROR, "the actor lacks a verb that its apply needs");

    public static final FindingType ESCALATION_REFUSED =
            FindingType.of("escalation-refused", Severity.ERROR, "the actor would grant rights that it does not hold");

    public static final FindingType ROLE_NOT_FOUND =
            FindingType.of("role-not-found", Severity.ERROR, "the actor may not bind a role that is not stored yet");

    public static final FindingType ROLE_REF_IMMUTABLE =
            FindingType.of("role-ref-immutable", Severity.ERROR, "an apply would change the roleRef of a binding");

    private static final int MOST_RULES = 20;

    private ApplyFindings() {}

    public static List<Finding> of(Apply apply, Apply.Outcome outcome, List<Resource> input) {
        return outcome.obstacles().stream()
                .map(obstacle -> finding(apply, outcome, obstacle, input))
                .toList();
    }

    private static Finding finding(Apply apply, Apply.Outcome outcome, Obstacle obstacle, List<Resource> input) {
        Resource object = outcome.object();
        String actor = apply.actor().name();
        ObjectRef role = Binding.of(object).role();
        String headline = switch (obstacle.type()) {
            case VERB_MISSING ->
                actor + " may not "
                        + obstacle.missing().stream()
                                .map(Permission::verb)
                                .distinct()
                                .collect(Collectors.joining(" or "))
                        + " " + obstacle.missing().get(0).resource();
            case ESCALATION_REFUSED -> actor + " does not hold what this grants";
            case ROLE_NOT_FOUND -> "\"not found\" means that " + actor + " may not bind " + role.display();
            case ROLE_REF_IMMUTABLE -> "the roleRef of a binding cannot change";
        };
        Finding.Draft draft = Finding.of(type(obstacle), headline)
                .at(object.body().at())
                .provided(Premise.NOTHING_UNREAD_ALLOWS.unless(outcome.certain()))
                .because(Cause.derived("the server says: " + obstacle.seen()))
                .because(Cause.derived(obstacle.cause()));
        Optional<Resource> own =
                input.stream().filter(other -> other.ref().equals(role)).findFirst();
        if (obstacle.type() == Obstacle.Type.ROLE_NOT_FOUND) {
            draft.because(own.map(found -> Cause.written(
                            "the role is in the input, but "
                                    + (apply.applier().dryRunsFirst()
                                            ? "its dry run stores nothing"
                                            : "it is applied later, or is refused"),
                            found.body().at()))
                    .orElse(Cause.derived("the role is not in the input either")));
        }
        List<Mapping> rules = RuleSets.compact(obstacle.missing());
        rules.stream()
                .limit(MOST_RULES)
                .forEach(rule -> draft.because(Cause.derived("missing: " + YamlWriter.flow(rule))));
        if (rules.size() > MOST_RULES) {
            draft.because(Cause.derived("and " + (rules.size() - MOST_RULES) + " more rules"));
        }
        if (apply.snapshot().find(Query.all(Kind.CLUSTER_ROLE_BINDING, "")) instanceof Lookup.NotGiven) {
            draft.because(Cause.assumed("--given and the default roles are taken as all the RBAC there is"));
        }
        return draft.cure(
                obstacle.type() == Obstacle.Type.ROLE_REF_IMMUTABLE
                        ? "give the binding a new name, or delete the old one first."
                        : "`kubectl secperm fix apply`, with the same flags, looks for an order that works, or else the narrowest grant.");
    }

    private static FindingType type(Obstacle obstacle) {
        return switch (obstacle.type()) {
            case VERB_MISSING -> VERB_MISSING;
            case ESCALATION_REFUSED -> ESCALATION_REFUSED;
            case ROLE_NOT_FOUND -> ROLE_NOT_FOUND;
            case ROLE_REF_IMMUTABLE -> ROLE_REF_IMMUTABLE;
        };
    }
}
