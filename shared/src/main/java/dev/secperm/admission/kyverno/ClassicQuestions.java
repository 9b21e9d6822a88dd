package dev.secperm.admission.kyverno;

import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.regex.Pattern;

/** Puts one request's classic rules to the kyverno command, and words its answers. */
record ClassicQuestions(KyvernoCommand command, Review review) {
    private static final Pattern ABOUT_USERS = Pattern.compile("subjects|[rR]oles|userInfo|serviceAccountName");

    /** Every policy of the phase is sent, whether it matches or not, so that many objects share one run. */
    KyvernoCommand.Answer ask(List<ClassicPolicy> all, boolean mutating, Mapping object) {
        List<ClassicPolicy> needed = Lists.filter(
                all, policy -> Lists.any(policy.rules(), rule -> rule.needsCommand() && rule.mutates() == mutating));
        Resource namespace = review.namespace();
        boolean aboutUsers = Lists.any(
                needed,
                policy -> Lists.any(
                        policy.rules(), rule -> ABOUT_USERS.matcher(rule.text()).find()));
        List<Mapping> exceptions = needed.stream()
                .flatMap(policy -> Exceptions.forClassic(policy.resource(), null, review).stream())
                .distinct()
                .map(exception -> Nodes.mapping(
                        "apiVersion",
                        "kyverno.io/v2",
                        "kind",
                        "PolicyException",
                        "metadata",
                        Nodes.mapping(
                                "name",
                                exception.ref().name(),
                                "namespace",
                                exception.ref().namespace()),
                        "spec",
                        exception.spec()))
                .toList();
        return command.ask(new KyvernoCommand.Question(
                Lists.map(needed, policy -> mutating ? policy.mutating() : policy.validating()),
                exceptions,
                Inputs.named(object.with("status", null)),
                (namespace == null ? Mapping.EMPTY : namespace.labels())
                        .with(
                                "kubernetes.io/metadata.name",
                                Nodes.of(review.request().namespace())),
                review.request().operation(),
                !aboutUsers && exceptions.isEmpty()
                        ? Mapping.EMPTY
                        : Nodes.mapping(
                                "userInfo", review.user().userInfo(),
                                "roles", ClassicMatch.roles(review, Kind.ROLE),
                                "clusterRoles", ClassicMatch.roles(review, Kind.CLUSTER_ROLE))));
    }

    /** Why the answer says nothing of this policy; empty if it does. */
    static String gap(KyvernoCommand.Answer answer, ClassicPolicy policy) {
        return answer.skipped().contains(policy.resource().ref().name())
                ? "the kyverno command finds it invalid, and skips it"
                : answer.failure();
    }

    /** The results of the rule and of its autogen copies. */
    static List<KyvernoCommand.Result> results(KyvernoCommand.Answer answer, ClassicPolicy policy, ClassicRule rule) {
        ObjectRef ref = policy.resource().ref();
        String name = ref.namespace().isEmpty() ? ref.name() : ref.namespace() + "/" + ref.name();
        return Lists.filter(answer.results(), result -> {
            String own = result.rule().replaceFirst("^autogen-(cronjob-)?", "");
            // A copy's name is cut at 63 characters.
            return result.policy().equals(name)
                    && (own.equals(rule.name())
                            || (result.rule().length() == 63 && rule.name().startsWith(own)));
        });
    }

    /** The result's message without autogen's prefixes and paths, so that a rule and its copies say the same. */
    static String message(ClassicRule rule, KyvernoCommand.Result result) {
        return rule.name() + ": "
                + result.message()
                        .replaceAll(
                                "validation (failure|error): |autogen-(cronjob-)?|(/spec/jobTemplate)?/spec/template(?=/)",
                                "")
                        .replaceAll(
                                "rule " + Pattern.quote(rule.name()) + "(\\[[0-9]+])? failed at path", "It fails at");
    }
}
