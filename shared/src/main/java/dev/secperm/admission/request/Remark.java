package dev.secperm.admission.request;

import dev.secperm.evidence.Cause;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.ObjectRef;
import java.util.List;
import java.util.stream.Collectors;

/** One thing that admission has to say of an object, its changes aside. */
public sealed interface Remark
        permits Refusal,
                Remark.Choice,
                Remark.FailedCheck,
                Remark.NotEvaluated,
                Remark.Unsettled,
                Remark.Context,
                Remark.Warning,
                Remark.Failure,
                Remark.NoPolicies {
    /** Neither a cluster nor a policy was given, so nothing was replayed. */
    record NoPolicies() implements Remark {}
    /** An SCC or PSP, and why it won or lost. It was not {@code tried} if an earlier one had won already. */
    record Choice(ObjectRef policy, boolean won, boolean tried, String why) implements Remark {}

    /** What an engine does about a failed check, from the strongest on. */
    enum Action {
        DENY("Deny"),
        WARN("Warn"),
        AUDIT("Audit");

        private final String label;

        Action(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /** The rules are the policy's own text, which tells what a cure could be. No report shows them. */
    record FailedCheck(ObjectRef by, Action action, String message, String rules) implements Remark {}

    /**
     * A policy that could match, but whose effect is not known. The name is empty for a kind that could not be listed.
     *
     * @param decides false if it can neither change nor refuse the object
     * @param rules the text of its rules; empty if that is not known. No report shows it.
     */
    record NotEvaluated(ObjectRef policy, String reason, boolean mutates, boolean decides, String rules)
            implements Remark {
        public NotEvaluated(ObjectRef policy, String reason, boolean mutates) {
            this(policy, reason, mutates, true, "");
        }

        public boolean maySet(String field) {
            return mutates && (rules.isEmpty() || rules.contains(field));
        }
    }

    /** Mutations that kept changing the object. */
    record Unsettled(List<ObjectRef> rules, String how) implements Remark {
        public String message() {
            return rules.stream()
                            .map(ObjectRef::name)
                            .collect(Collectors.joining(
                                    ", ",
                                    rules.size() == 1 ? "Mutation " : "Mutations ",
                                    rules.size() == 1 ? " never settles: " : " never settle: "))
                    + how;
        }
    }

    /** What the replay rests on, or what the cluster shows beside it. */
    record Context(Cause cause) implements Remark {}

    /** What the requester is told although the object is admitted. */
    record Warning(String text) implements Remark {}

    /** A policy that is not valid, or an expression that failed on this object. */
    record Failure(InputError error) implements Remark {}
}
