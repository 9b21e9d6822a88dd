package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Rules;
import dev.secperm.admission.rules.Verdict;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gatekeeper's validating webhook. A template is replayed if it has a CEL engine. */
final class Constraints {
    static final PolicyKind<Template> TEMPLATES = new PolicyKind<>(Kind.CONSTRAINT_TEMPLATE, false, Template::of);

    private static final List<String> ENFORCEMENT_POINTS = List.of("*", "validation.gatekeeper.sh", "vap.k8s.io");
    private static final List<Mapping> OWN_VARIABLES = List.of(
            Nodes.mapping(
                    "name", "params", "expression", "has(params.spec.parameters) ? params.spec.parameters : null"),
            Nodes.mapping("name", "anyObject", "expression", "object"));

    /** The rules are null if it has only Rego. */
    record Template(
            Resource resource,
            String kind,
            Mapping source,
            @Nullable Rules rules) {
        static Template of(Resource template) {
            Mapping source = template.spec().mappings("targets").stream()
                    .flatMap(target -> target.mappings("code").stream())
                    .filter(code -> code.text("engine", "").equals("K8sNativeValidation"))
                    .map(code -> code.mapping("source"))
                    .findFirst()
                    .orElse(Mapping.EMPTY);
            return new Template(
                    template,
                    SavedSnapshot.CONSTRAINT_KIND.textIn(template.body()),
                    source,
                    source.has("validations")
                            ? Rules.of(
                                    source.with(
                                            "variables",
                                            Nodes.of(Lists.join(OWN_VARIABLES, source.mappings("variables")))),
                                    false)
                            : null);
        }
    }

    private Constraints() {}

    /** {@code excluded} says whether Gatekeeper skips this request. It is asked only if there is a template or a constraint. */
    static void validate(Review review, BooleanSupplier excluded) {
        List<Template> templates = TEMPLATES.read(review, "");
        List<Resource> orphans = Lists.filter(
                review.snapshot().otherPolicies(),
                policy -> policy.constraint()
                        && !Lists.any(
                                templates,
                                template -> template.kind.equals(policy.ref().kind())));
        if ((templates.isEmpty() && orphans.isEmpty()) || excluded.getAsBoolean()) {
            return;
        }
        orphans.forEach(constraint -> unreplayed(constraint, "its ConstraintTemplate is not known", review));
        Inputs inputs = Inputs.toValidate(review);
        for (Template template : templates) {
            Query all = Query.others(SavedSnapshot.CONSTRAINTS, template.kind);
            if (review.snapshot().find(all) instanceof Lookup.Withheld withheld) {
                review.notEvaluated(new ObjectRef(template.kind, "", ""), "their list " + withheld.reason(), false);
            }
            review.snapshot().list(all).forEach(constraint -> validate(template, constraint, inputs));
        }
    }

    private static void validate(Template template, Resource constraint, Inputs inputs) {
        Review review = inputs.review();
        Remark.Action action = action(constraint.spec());
        if (template.rules == null) {
            unreplayed(constraint, "its template has only Rego, which secperm does not evaluate", review);
        } else if (action != null && review.applies(takes(constraint, review), constraint.ref(), false)) {
            Pointer parameters = Pointer.of("spec", "parameters");
            Mapping schema = Pointer.of("spec", "crd", "spec", "validation", "openAPIV3Schema")
                    .mappingIn(template.resource.body());
            Node given = parameters.in(constraint.body());
            Mapping more = Nodes.mapping(
                    "params",
                    given == null
                            ? constraint.body().with("spec", constraint.spec())
                            : parameters.set(constraint.body(), withDefaults(given, schema)));
            Verdict verdict = new Verdict(
                    review, constraint.ref(), action, () -> Nodes.display(given) + JsonWriter.text(template.source));
            template.rules.validate(
                    template.rules.scope(inputs.of(review.object(), more)),
                    verdict,
                    !template.source.text("failurePolicy", "Fail").equals("Ignore"));
            verdict.close();
        }
    }

    private static void unreplayed(Resource constraint, String reason, Review review) {
        if (action(constraint.spec()) == Remark.Action.DENY && takes(constraint, review) != Truth.NO) {
            review.notEvaluated(constraint.ref(), reason, false);
        }
    }

    private static Truth takes(Resource constraint, Review review) {
        try {
            Match match = Match.of(constraint.spec().mapping("match"));
            return match.takesRequest(review) ? match.takesObject(review) : Truth.NO;
        } catch (BadInputException e) {
            review.notEvaluated(
                    constraint.ref(), "it is not valid: " + e.error().message(), false);
            return Truth.NO;
        }
    }

    /** Null if it does nothing at admission. */
    private static Remark.@Nullable Action action(Mapping spec) {
        String action = spec.text("enforcementAction", "deny");
        List<String> actions = !action.equals("scoped")
                ? List.of(action)
                : spec.mappings("scopedEnforcementActions").stream()
                        .filter(scoped -> Lists.any(
                                scoped.mappings("enforcementPoints"),
                                point -> ENFORCEMENT_POINTS.contains(point.text("name", ""))))
                        .map(scoped -> scoped.text("action", ""))
                        .toList();
        return actions.contains("deny")
                ? Remark.Action.DENY
                : actions.contains("warn")
                        ? Remark.Action.WARN
                        : actions.contains("dryrun") ? Remark.Action.AUDIT : null;
    }

    /** The API server fills a constraint's parameters from its template's schema. */
    private static Node withDefaults(Node value, Mapping schema) {
        if (!(value instanceof Mapping given)) {
            return Nodes.mapParts(value, (index, item) -> withDefaults(item, schema.mapping("items")));
        }
        Mapping filled = given;
        Mapping properties = schema.mapping("properties");
        for (String name : properties.fields().keySet()) {
            Node part =
                    given.has(name) ? given.get(name) : properties.mapping(name).get("default");
            filled = part == null ? filled : filled.with(name, withDefaults(part, properties.mapping(name)));
        }
        return filled;
    }
}
