package dev.secperm.report;

import dev.secperm.apply.Apply;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.rbac.Can;
import dev.secperm.rbac.EffectiveRights;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.RuleSets;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;

/** The part of a report that is about RBAC: accounts, answers to {@code --can}, and the verdicts on an apply. */
public record Bindings(List<EffectiveRights> accounts, List<Can> answers, List<Apply.Outcome> applies) {
    public static final Bindings NONE = new Bindings(List.of(), List.of(), List.of());

    public static ObjectRef accountOf(Workload workload) {
        return new ObjectRef(Kind.SERVICE_ACCOUNT.title(), workload.namespace(), Pods.account(workload.pod()));
    }

    public Bindings withAnswers(List<Can> others) {
        return new Bindings(accounts, others, applies);
    }

    /** The top-level lists of the JSON report. */
    Mapping json() {
        return Nodes.mapping(
                "applies",
                        applies.stream()
                                .map(outcome -> Nodes.mapping(
                                        "object",
                                        outcome.object().ref(),
                                        "verdict",
                                        outcome.verdict(),
                                        "missing",
                                        RuleSets.compact(outcome.obstacles().stream()
                                                .flatMap(obstacle -> obstacle.missing().stream())
                                                .toList())))
                                .toList(),
                "accounts",
                        accounts.stream()
                                .map(account -> Nodes.mapping(
                                        "object",
                                        account.who(),
                                        "complete",
                                        account.withheld().isEmpty(),
                                        "grants",
                                        Lists.join(account.grants(), account.elsewhere()).stream()
                                                .map(Bindings::json)
                                                .toList()))
                                .toList(),
                "can",
                        answers.stream()
                                .map(can -> Nodes.mapping(
                                        "object",
                                        can.rights().who(),
                                        "namespace",
                                        can.rights().namespace(),
                                        "permission",
                                        can.wanted(),
                                        "allowed",
                                        Nodes.of(can.allowed()),
                                        "accessReview",
                                        Nodes.of(can.server()),
                                        "paths",
                                        can.paths().stream().map(Bindings::json).toList(),
                                        "misses",
                                        can.misses(),
                                        "caveat",
                                        Nodes.of(can.caveat())))
                                .toList());
    }

    private static Mapping json(Grant grant) {
        return Nodes.mapping(
                "binding",
                grant.binding().ref(),
                "subject",
                grant.subject().ref(),
                "role",
                grant.binding().role(),
                "everyAccount",
                EffectiveRights.universal(grant),
                "policies",
                EffectiveRights.policies(grant),
                "rules",
                Nodes.of(
                        grant.rules() == null
                                ? null
                                : grant.rules().stream().map(PolicyRule::node).toList()));
    }
}
