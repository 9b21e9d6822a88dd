package dev.secperm.usecase;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Resource;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import dev.secperm.source.gitops.Followed;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What a command was given.
 *
 * @param subjects the objects to judge
 * @param given the objects that exist already, and are only context
 * @param errors the parts that could not be read
 * @param namespace the one for objects that name none
 * @param unrendered the Flux and Argo CD objects that were followed in vain
 */
public record Input(
        List<Resource> subjects,
        List<Resource> given,
        List<InputError> errors,
        String namespace,
        List<ObjectReport> unrendered) {
    public Input(List<Resource> subjects, List<Resource> given, List<InputError> errors, String namespace) {
        this(subjects, given, errors, namespace, List.of());
    }

    /** An object that was followed is no subject: what it deploys is judged in its place. */
    public Input following(Followed.Outcomes outcomes, List<Resource> objects) {
        List<ObjectReport> failed = new ArrayList<>();
        for (Resource object : objects) {
            String reason = Objects.toString(outcomes.of(object), "");
            failed.addAll(
                    reason.isEmpty()
                            ? List.of()
                            : List.of(new ObjectReport(
                                    object, "not judged", List.of(NotJudged.unrendered(object, reason)))));
        }
        return new Input(
                Lists.filter(subjects, subject -> outcomes.of(subject) == null), given, errors, namespace, failed);
    }

    public Input withSubjects(List<Resource> others) {
        return new Input(others, given, errors, namespace, unrendered);
    }

    /** The report, with what could not be read or rendered. */
    public Report completing(Report report) {
        return report.plus(new Report(List.of(), unrendered, List.of(), List.of()))
                .withEarlierErrors(errors);
    }

    public List<Resource> all() {
        return Lists.join(given, subjects);
    }
}
