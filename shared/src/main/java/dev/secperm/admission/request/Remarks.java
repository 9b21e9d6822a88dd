package dev.secperm.admission.request;

import dev.secperm.evidence.Cause;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.ObjectRef;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the policies have to say of an object, its changes aside.
 *
 * @param choices the SCCs or PSPs, in the order in which they are tried
 * @param context what the replay rests on, and what the cluster shows beside it
 * @param warnings what the requester is told although the object is admitted
 * @param errors expressions that failed on this object
 */
public record Remarks(
        List<Refusal> refusals,
        List<Choice> choices,
        Set<NotEvaluated> notEvaluated,
        Set<Cause> context,
        Set<String> warnings,
        Set<Unsettled> unsettled,
        Set<InputError> errors) {
    /** An SCC or PSP, and why it won or lost. It was not {@code tried} if an earlier one had won already. */
    public record Choice(ObjectRef policy, boolean won, boolean tried, String why) {}

    /** A policy that could match, but whose effect is not known. The name is empty for a kind that could not be listed. */
    public record NotEvaluated(ObjectRef policy, String reason, boolean mutates) {}

    /** Mutations that kept changing the object. */
    public record Unsettled(List<ObjectRef> rules, String how) {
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

    public static Remarks empty() {
        return new Remarks(
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>());
    }

    public @Nullable ObjectRef winner() {
        return choices.stream()
                .filter(Choice::won)
                .map(Choice::policy)
                .findFirst()
                .orElse(null);
    }

    /** Whether something that was not evaluated may change the object. */
    public boolean mayBeMutated() {
        return notEvaluated.stream().anyMatch(NotEvaluated::mutates);
    }
}
