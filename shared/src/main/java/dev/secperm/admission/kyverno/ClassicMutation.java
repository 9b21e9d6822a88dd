package dev.secperm.admission.kyverno;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Unordered;
import dev.secperm.admission.rules.Verdict;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Takes one request through the classic mutating rules. */
record ClassicMutation(ClassicQuestions questions, List<ClassicPolicy> policies) {

    void run(Review review) {
        List<ClassicPolicy> matched =
                Lists.filter(policies, policy -> !asked(policy, review).isEmpty());
        if (matched.isEmpty()) {
            return;
        }
        KyvernoCommand.Answer answer = questions.ask(policies, true, review.object());
        matched.forEach(policy -> tellFaults(policy, answer, review));
        if (review.refused() || answer.versions().isEmpty()) {
            return;
        }
        List<ClassicPolicy> changers = changers(matched, answer);
        Mapping result = answer.versions().get(answer.versions().size() - 1);
        if (matched.size() > 1) {
            List<ClassicPolicy> reversed = new ArrayList<>(policies);
            Collections.reverse(reversed);
            reversed.sort(Comparator.comparing(policy -> policy.resource().kind() == Kind.KYVERNO_POLICY));
            KyvernoCommand.Answer other = questions.ask(reversed, true, review.object());
            if (other.failure().isEmpty()
                    && (other.versions().isEmpty()
                            || !Unordered.alike(
                                    result,
                                    other.versions().get(other.versions().size() - 1)))) {
                List<ClassicPolicy> rivals = Lists.filter(
                        matched,
                        policy -> changers.contains(policy)
                                || changers(matched, other).contains(policy));
                rivals.forEach(rival -> unevaluated(
                        rival,
                        Unordered.rivalry(
                                Lists.map(rivals, each -> each.resource().ref())),
                        review));
                return;
            }
        }
        if (changers.size() == answer.versions().size()) {
            for (int i = 0; i < changers.size(); i++) {
                change(answer.versions().get(i), Attribution.to(changers.get(i).resource(), Unordered.REMEDY), review);
            }
        } else {
            change(
                    result,
                    new Attribution(
                            null,
                            Evidence.SUSPECTED,
                            "through Kyverno",
                            "",
                            null,
                            Lists.map(matched, policy -> policy.resource().ref())),
                    review);
        }
    }

    /** The policy's mutating rules that take the request and that the command can run. The others are noted. */
    private static List<ClassicRule> asked(ClassicPolicy policy, Review review) {
        List<ClassicRule> rules =
                Lists.filter(policy.rules(), rule -> rule.mutates() && policy.target(rule, review) != null);
        Lists.filter(rules, rule -> !rule.needsCommand())
                .forEach(rule -> review.remark(new Remark.NotEvaluated(
                        policy.resource().ref(),
                        rule.obstacle(),
                        true,
                        true,
                        rule.name().isEmpty() ? "" : rule.text())));
        return Lists.filter(rules, ClassicRule::needsCommand);
    }

    private static void tellFaults(ClassicPolicy policy, KyvernoCommand.Answer answer, Review review) {
        String gap = ClassicQuestions.gap(answer, policy);
        if (!gap.isEmpty()) {
            unevaluated(policy, gap, review);
        }
        for (ClassicRule rule : policy.failsClosed() ? asked(policy, review) : List.<ClassicRule>of()) {
            Verdict verdict = new Verdict(review, policy.resource().ref(), Remark.Action.DENY, rule::text);
            Lists.filter(
                            ClassicQuestions.results(answer, policy, rule),
                            result -> result.outcome().equals("error"))
                    .forEach(result -> verdict.failed(
                            ClassicQuestions.message(rule, result), rule.node().at()));
            verdict.close();
        }
    }

    private static void unevaluated(ClassicPolicy policy, String reason, Review review) {
        review.remark(new Remark.NotEvaluated(
                policy.resource().ref(),
                reason,
                true,
                true,
                String.join("", Lists.map(asked(policy, review), ClassicRule::text))));
    }

    private static List<ClassicPolicy> changers(List<ClassicPolicy> matched, KyvernoCommand.Answer answer) {
        return Lists.filter(
                matched,
                policy -> Lists.any(
                        policy.rules(),
                        rule -> Lists.any(
                                ClassicQuestions.results(answer, policy, rule),
                                result -> result.outcome().equals("pass"))));
    }

    /** Takes the command's result, but with the original name and status: the command got a made-up name and no status. */
    private static void change(Mapping version, Attribution by, Review review) {
        Pointer name = Pointer.of("metadata", "name");
        review.change(
                name.set(version, name.in(review.object()))
                        .with("status", review.object().get("status")),
                by);
    }
}
