package dev.secperm.admission.request;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.ObjectRef;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the remarks about one object, in the order in which they were made. */
public record Remarks(List<Remark> all) {
    public static final Remarks NONE = new Remarks(List.of());

    public static final Remarks NO_POLICIES = new Remarks(List.of(new Remark.NoPolicies()));

    public Remarks plus(Remark remark) {
        return all.contains(remark) ? this : new Remarks(Lists.plus(all, remark));
    }

    public Remarks plus(Cause context) {
        return plus(new Remark.Context(context));
    }

    public Remarks without(Predicate<Remark> unwanted) {
        return new Remarks(Lists.filter(all, unwanted.negate()));
    }

    public List<Refusal> refusals() {
        return of(Refusal.class);
    }

    /** The SCCs or PSPs, in the order in which they are tried. */
    public List<Remark.Choice> choices() {
        return of(Remark.Choice.class);
    }

    public List<Remark.NotEvaluated> notEvaluated() {
        return of(Remark.NotEvaluated.class);
    }

    /** The checks that a policy engine reported one by one. */
    public List<Remark.FailedCheck> failedChecks() {
        return of(Remark.FailedCheck.class);
    }

    /** Every failed check, with the objections of the SCCs, Pod Security and the rest. */
    public List<Remark.FailedCheck> violations() {
        List<Remark.FailedCheck> told = failedChecks();
        return Stream.concat(
                        told.stream(),
                        refusals().stream()
                                .flatMap(refusal -> Stream.ofNullable(refusal.policy())
                                        .filter(policy -> !Lists.any(
                                                told,
                                                check -> check.action() == Remark.Action.DENY
                                                        && check.by().equals(policy)))
                                        .flatMap(policy -> refusal.violations().stream()
                                                .map(violation -> new Remark.FailedCheck(
                                                        policy, Remark.Action.DENY, violation.text(), "")))))
                .distinct()
                .toList();
    }

    public List<Remark.Unsettled> unsettled() {
        return of(Remark.Unsettled.class);
    }

    public List<Cause> context() {
        return Lists.map(of(Remark.Context.class), Remark.Context::cause);
    }

    public List<String> warnings() {
        return Lists.map(of(Remark.Warning.class), Remark.Warning::text);
    }

    public List<InputError> errors() {
        return Lists.map(of(Remark.Failure.class), Remark.Failure::error);
    }

    public @Nullable ObjectRef winner() {
        return choices().stream()
                .filter(Remark.Choice::won)
                .map(Remark.Choice::policy)
                .findFirst()
                .orElse(null);
    }

    /** Whether something that was not evaluated may change the object. */
    public boolean mayBeMutated() {
        return Lists.any(notEvaluated(), Remark.NotEvaluated::mutates);
    }

    private <T extends Remark> List<T> of(Class<T> type) {
        return all.isEmpty() ? List.of() : Lists.map(Lists.filter(all, type::isInstance), type::cast);
    }
}
