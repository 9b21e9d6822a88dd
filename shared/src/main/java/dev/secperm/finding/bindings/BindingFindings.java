package dev.secperm.finding.bindings;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.rbac.Flaw;
import dev.secperm.workload.Pods;

/** Words what is wrong with roles, bindings and accounts. */
public final class BindingFindings {
    public static final FindingType BINDING_TO_NOBODY = FindingType.of(
                    "binding-to-nobody", Severity.WARNING, "a binding names a service account that does not exist")
            .with(FindingType.Trait.RBAC);

    public static final FindingType DANGLING_ROLE_REF = FindingType.of(
                    "dangling-role-ref", Severity.WARNING, "a binding refers to a role that does not exist")
            .with(FindingType.Trait.RBAC);

    public static final FindingType DEAD_RULE = FindingType.of(
                    "dead-rule", Severity.WARNING, "a rule of a role matches no request")
            .with(FindingType.Trait.RBAC);

    public static final FindingType ACCOUNT_OVERPRIVILEGED = FindingType.of(
                    "account-overprivileged",
                    Severity.WARNING,
                    "a workload shares its account with one that needs a wider SCC or PSP")
            .with(FindingType.Trait.RBAC);

    private BindingFindings() {}

    public static Finding of(Flaw flaw) {
        FindingType type = switch (flaw.type()) {
            case BINDING_TO_NOBODY -> BINDING_TO_NOBODY;
            case DANGLING_ROLE_REF -> DANGLING_ROLE_REF;
            case DEAD_RULE -> DEAD_RULE;
        };
        return Finding.of(
                        type,
                        (flaw.type() == Flaw.Type.DEAD_RULE ? "an entry of this rule" : "this") + " grants nothing: "
                                + flaw.what())
                .at(flaw.at())
                .keyedBy(flaw.entry())
                .provided(Premise.NOT_IN_CLUSTER.unless(flaw.certain()))
                .because(Cause.written(flaw.what(), flaw.at()))
                .because(Cause.derived(flaw.why()))
                .cure(
                        flaw.repaired() != null
                                ? "`kubectl secperm fix` offers to " + flaw.repair() + "."
                                : flaw.type() == Flaw.Type.DEAD_RULE
                                        ? "write out what was meant, or remove that entry."
                                        : "create it, or remove what refers to it.");
    }

    public static Finding of(SharedAccounts.Excess excess) {
        String wider = new ObjectRef(excess.kind().title(), "", excess.wider().name()).display();
        return Finding.of(
                        ACCOUNT_OVERPRIVILEGED,
                        "it may use " + wider + ", but needs only "
                                + excess.own().name())
                .at(excess.workload().spec().at())
                .because(Cause.written(
                                excess.other().ref().display() + " needs " + wider,
                                excess.other().spec().at())
                        .in(excess.other().ref()))
                .because(Cause.derived("both run as service account "
                        + Pods.account(excess.workload().pod())))
                .because(Cause.written(
                                excess.grant().binding().ref().display() + " lets that account use it",
                                excess.grant().binding().resource().body().at())
                        .in(excess.grant().binding().ref()))
                .cure("`kubectl secperm fix` or `grant` gives "
                        + excess.other().ref().display() + " an account of its own.");
    }
}
