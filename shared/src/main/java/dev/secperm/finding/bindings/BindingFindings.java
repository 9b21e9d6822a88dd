package dev.secperm.finding.bindings;

import dev.secperm.evidence.Cause;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.rbac.Flaw;
import dev.secperm.workload.Pods;
import java.util.List;

/** Words what is wrong with roles, bindings and accounts. */
public final class BindingFindings {
    private BindingFindings() {}

    public static Finding of(Flaw flaw) {
        return Finding.of(
                        FindingType.valueOf(flaw.type().name()),
                        (flaw.type() == Flaw.Type.DEAD_RULE ? "an entry of this rule" : "this") + " grants nothing: "
                                + flaw.what())
                .at(flaw.at())
                .provided(flaw.certain() ? List.of() : List.of("the cluster does not have it either"))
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
                        FindingType.ACCOUNT_OVERPRIVILEGED,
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
