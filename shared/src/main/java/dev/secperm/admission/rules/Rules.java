package dev.secperm.admission.rules;

import dev.secperm.admission.cel.PolicyExpression;
import dev.secperm.admission.cel.Scope;
import dev.secperm.admission.cel.Undecidable;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.snapshot.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The conditions, variables, checks and mutations of one policy, in the form that all the CEL engines took from Kubernetes. */
public record Rules(
        List<PolicyExpression> conditions,
        Map<String, PolicyExpression> variables,
        List<Check> checks,
        List<Patch> patches) {

    public record Check(PolicyExpression test, @Nullable PolicyExpression messageExpression, String message) {}

    public record Patch(PolicyExpression expression, boolean merges) {}

    public static Rules of(Mapping spec, boolean kyverno) {
        Map<String, PolicyExpression> variables = new HashMap<>();
        spec.mappings("variables")
                .forEach(variable ->
                        variables.put(variable.text("name", ""), expression(variable, "a variable", kyverno)));
        return new Rules(
                Lists.map(
                        spec.mappings("matchConditions"),
                        condition -> expression(condition, "a match condition", kyverno)),
                variables,
                Lists.map(spec.mappings("validations"), check -> {
                    Field<String> message =
                            check.text("messageExpression", "").isEmpty() ? null : check.textField("messageExpression");
                    return new Check(
                            expression(check, "a validation", kyverno),
                            message == null ? null : new PolicyExpression(message, kyverno),
                            check.text("message", "").strip());
                }),
                Lists.map(spec.mappings("mutations"), mutation -> {
                    boolean merges = Schema.choice(mutation, "patchType", "ApplyConfiguration", "JSONPatch")
                            .equals("ApplyConfiguration");
                    return new Patch(
                            expression(
                                    mutation.mapping(merges ? "applyConfiguration" : "jsonPatch"),
                                    "a mutation",
                                    kyverno),
                            merges);
                }));
    }

    public Scope scope(Function<String, @Nullable Node> roots) {
        return new Scope(roots, variables);
    }

    /** One false condition settles it, even if another fails or cannot be evaluated. */
    public boolean apply(Scope scope) {
        RuntimeException open = null;
        for (PolicyExpression condition : conditions) {
            try {
                if (!condition.holds(scope)) {
                    return false;
                }
            } catch (BadInputException | Undecidable e) {
                open = open instanceof Undecidable ? open : e;
            }
        }
        if (open != null) {
            throw open;
        }
        return true;
    }

    /** Reports to the verdict each check that is false and, if {@code errorsCount}, each expression that raises an error. */
    public void validate(Scope scope, Verdict verdict, boolean errorsCount) {
        attempt(conditions.isEmpty() ? null : conditions.get(0), verdict, errorsCount, () -> {
            for (Check check : apply(scope) ? checks : List.<Check>of()) {
                attempt(check.test, verdict, errorsCount, () -> {
                    if (!check.test.holds(scope)) {
                        verdict.failed(
                                message(check, scope), check.test.source().at());
                    }
                });
            }
        });
    }

    private static void attempt(@Nullable PolicyExpression first, Verdict verdict, boolean errorsCount, Runnable work) {
        try {
            work.run();
        } catch (Undecidable e) {
            verdict.undecided(e.reason());
        } catch (BadInputException e) {
            if (errorsCount) {
                verdict.failed(
                        "its " + e.error().message(),
                        first == null ? null : first.source().at());
            }
        }
    }

    private static String message(Check check, Scope scope) {
        String fallback = check.message.isEmpty()
                ? "failed expression: " + check.test.source().value()
                : check.message;
        try {
            return check.messageExpression != null
                            && check.messageExpression.evaluate(scope) instanceof Node.Text text
                            && !text.value().isBlank()
                            && !text.value().strip().contains("\n")
                    ? text.value()
                    : fallback;
        } catch (BadInputException | Undecidable e) {
            return fallback;
        }
    }

    private static PolicyExpression expression(Mapping holder, String owner, boolean kyverno) {
        Field<String> source = holder.textField("expression");
        if (source == null) {
            throw new BadInputException(holder.at(), owner + " has no expression");
        }
        return new PolicyExpression(source, kyverno);
    }
}
