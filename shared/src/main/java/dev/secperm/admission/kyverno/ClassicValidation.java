package dev.secperm.admission.kyverno;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Params;
import dev.secperm.admission.rules.Rules;
import dev.secperm.admission.rules.Verdict;
import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.List;

/** Takes one request through the classic validating rules. */
record ClassicValidation(ClassicQuestions questions, List<ClassicPolicy> policies, Inputs inputs) {

    void run(Review review) {
        Lazy<KyvernoCommand.Answer> answer = new Lazy<>(() -> questions.ask(policies, false, review.object()));
        for (ClassicPolicy policy : policies) {
            for (ClassicRule rule : policy.rules()) {
                Pointer template = rule.mutates() ? null : policy.target(rule, review);
                if (template != null && !excused(policy, rule, template, review)) {
                    Verdict verdict =
                            new Verdict(review, policy.resource().ref(), policy.action(rule, review), rule::text);
                    check(policy, rule, template, review.object(), answer, verdict);
                    verdict.close();
                }
            }
        }
    }

    /** An update is not refused for what the old object fails too. */
    private boolean excused(ClassicPolicy policy, ClassicRule rule, Pointer template, Review review) {
        Mapping old = review.request().oldObject();
        if (old == null || rule.node().mapping("validate").isFalse("allowExistingViolations")) {
            return false;
        } else if (Nodes.same(old, review.object())) {
            return true;
        }
        Review aside = new Review(review.request(), review.snapshot());
        check(
                policy,
                rule,
                template,
                old,
                new Lazy<>(() -> questions.ask(policies, false, old)),
                new Verdict(aside, policy.resource().ref(), Remark.Action.AUDIT, rule::text));
        return !aside.remarks().failedChecks().isEmpty();
    }

    private void check(
            ClassicPolicy policy,
            ClassicRule rule,
            Pointer template,
            Mapping object,
            Lazy<KyvernoCommand.Answer> answer,
            Verdict verdict) {
        CopiedRules cel = rule.cel();
        String gap = rule.needsCommand() ? ClassicQuestions.gap(answer.get(), policy) : rule.obstacle();
        if (!gap.isEmpty()) {
            verdict.undecided(gap);
        } else if (cel != null) {
            checkCel(policy, rule, cel.at(template), template, object, verdict);
        } else {
            for (KyvernoCommand.Result result : ClassicQuestions.results(answer.get(), policy, rule)) {
                if (List.of("fail", "warn").contains(result.outcome())
                        || (result.outcome().equals("error") && policy.failsClosed())) {
                    verdict.failed(
                            ClassicQuestions.message(rule, result), rule.node().at());
                }
            }
        }
    }

    private void checkCel(
            ClassicPolicy policy, ClassicRule rule, Rules rules, Pointer template, Mapping object, Verdict verdict) {
        Review review = inputs.review();
        String name = (template.steps().isEmpty() ? "" : template.steps().size() > 2 ? "autogen-cronjob-" : "autogen-")
                + rule.name();
        for (Resource exception : Exceptions.forClassic(policy.resource(), name, review)) {
            Truth taken = new ClassicMatch(review, false).takes(exception.spec().mapping("match"));
            if (taken == Truth.UNKNOWN
                    || (taken == Truth.YES && exception.spec().has("conditions"))) {
                verdict.undecided(
                        "secperm cannot tell whether " + exception.ref().display() + " exempts the object");
            }
            if (taken != Truth.NO) {
                return;
            }
        }
        Mapping cel = rule.node().mapping("validate").mapping("cel");
        try {
            Params.of(policy.resource(), cel.mapping("paramKind"), cel.mapping("paramRef"), review)
                    .forEach(more ->
                            rules.validate(rules.scope(inputs.of(object, more)), verdict, policy.failsClosed()));
        } catch (Undecidable e) {
            verdict.undecided(e.reason());
        } catch (BadInputException e) {
            if (policy.failsClosed()) {
                verdict.failed(e.error().message(), e.error().at());
            }
        }
    }
}
