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

    /** A policy that could match, but whose effect is not known. The name is empty for a kind that could not be listed. */
    record NotEvaluated(ObjectRef policy, String reason, boolean mutates) implements Remark {}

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
