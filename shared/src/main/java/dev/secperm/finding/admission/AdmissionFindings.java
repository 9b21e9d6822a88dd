package dev.secperm.finding.admission;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Confidential;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What admission has against one object. */
public final class AdmissionFindings {
    public static final FindingType REFUSED = FindingType.of(
                    "admission-refused", Severity.ERROR, "an SCC, PSP, Pod Security level or policy refuses the pod")
            .with(FindingType.Trait.ALL_OR_NOTHING);

    /** Completes "keep runAsUser and ...". */
    public static final String KEEPING_THE_USER =
            "let the pod use SCC nonroot-v2, as `kubectl secperm grant --for scc` does";

    private static final int MOST_IN_HEADLINE = 3;

    private AdmissionFindings() {}

    public static List<Finding> of(Resource subject, Admission admission) {
        return Lists.join(
                Lists.map(admission.remarks().refusals(), refusal -> refused(subject, admission, refusal)),
                Lists.map(
                        admission.remarks().unsettled(),
                        unsettled -> Finding.of(MutationFindings.CYCLE, unsettled.message())
                                .at(subject.body().at())
                                .because(
                                        Cause.derived(
                                                "on this object there is always a rule that would change it again, so the webhook changes nothing"))
                                .cure(MutationFindings.CYCLE_HELP)));
    }

    /** Who has refused, as far as the finding's chain names anyone. */
    public static Object refuser(Finding finding) {
        return finding.because().stream()
                .map(Cause::object)
                .filter(Objects::nonNull)
                .limit(1)
                .toList();
    }

    /** What the API server said of a refusal, in an event or to a dry run. It is in no file and no object that a cause cites. */
    public static List<String> serverMessages(Finding finding) {
        return finding.because().stream()
                .filter(cause -> finding.type() == REFUSED
                        && cause.evidence() == Evidence.OBSERVED
                        && cause.source() == null
                        && cause.object() == null)
                .map(Cause::text)
                .toList();
    }

    private static Finding refused(Resource subject, Admission admission, Refusal refusal) {
        Mapping object = admission.object();
        List<String> reasons =
                refusal.violations().stream().map(Violation::text).distinct().toList();
        String what = Pods.areRunBy(subject) ? " the pod" : " the object";
        String headline = refusal.summary()
                + what
                + (reasons.isEmpty()
                        ? ""
                        : ": " + String.join("; ", reasons.subList(0, Math.min(reasons.size(), MOST_IN_HEADLINE))))
                + (reasons.size() > MOST_IN_HEADLINE ? "; and " + (reasons.size() - MOST_IN_HEADLINE) + " more" : "");
        Finding.Draft draft = Finding.of(REFUSED, headline)
                .at(
                        refusal.violations().isEmpty()
                                ? subject.body().at()
                                : nearest(refusal.violations().get(0).path(), object))
                .provided(Premise.NO_UNEVALUATED_CHANGE.unless(admission.refusalCertain()))
                .standingFor(refusal.violations().size())
                .because(refusal.because());

        for (Violation violation : refusal.violations()) {
            Node value = violation.path().in(object);
            if (value != null && value.at() instanceof Attribution by) {
                draft.because(
                        by.cause("set " + violation.path().last() + Confidential.quoted(violation.path(), value)));
            }
            String where = violation.path().steps().size() > 2
                    ? violation.path().parent().display(object) + ": "
                    : "";
            draft.because(Cause.written(where + violation.text(), nearest(violation.path(), object))
                    .graded(Evidence.DERIVED)
                    .in(refusal.policy()));
        }
        return draft.cure(help(refusal));
    }

    private static String help(Refusal refusal) {
        if (refusal.violations().isEmpty()) {
            return "change what the server's message names, or ask the policy's owner for an exception.";
        }
        ObjectRef policy = refusal.policy();
        if (policy != null
                && policy.kind().equals(Kind.SCC.title())
                && refusal.violations().stream()
                        .noneMatch(violation -> violation.cures().isEmpty())) {
            return "if the image needs its own user, keep runAsUser and " + KEEPING_THE_USER + ".";
        }
        return "the pod has to do without what is not allowed. If it cannot, only the policy's owner can help.";
    }

    /** The position of the field or, if it is unset, of its nearest parent that is written in a file. */
    private static @Nullable Position nearest(Pointer path, Mapping object) {
        Node node = path.in(object);
        return node != null && node.at() instanceof Position position
                ? position
                : path.steps().isEmpty() ? null : nearest(path.parent(), object);
    }
}
