package dev.secperm.webhook;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Controllers;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.engine.Observations;
import dev.secperm.engine.PodAnalysis;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.image.Images;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** What the engine finds in a pod or template, split by whether the changes that the object records are the cause. */
record FileWarnings(OwnPolicies policies, Snapshot snapshot, Consumer<String> policyWarnings) {
    List<String> of(Resource object, Set<Pointer> ourChanges, boolean causedByUs) {
        try {
            List<Finding> findings = findings(object);
            boolean ourFsGroup = ourChanges.contains(
                    Pods.templatePath(Objects.requireNonNull(object.kind())).resolve(IdRules.FS_GROUP));
            // Widening needs an fsGroup, so the commonest case is settled without a second run of the model.
            boolean allOurs = !Lists.any(
                    findings, finding -> !ourFsGroup || !finding.type().is(FindingType.Trait.WIDENING));
            FindingDelta delta = FindingDelta.between(
                    ourChanges.isEmpty() ? findings : allOurs ? List.of() : findings(without(object, ourChanges)),
                    findings);
            List<Finding> wanted = causedByUs ? delta.regressions() : Lists.filter(delta.unchanged(), Finding::serious);
            return Lists.map(
                    wanted,
                    finding -> Warnings.line(
                            finding.line() + " [" + finding.type().id() + "]", "; see " + command(object)));
        } catch (BadInputException e) {
            // The API server's own validation is about to refuse this pod, in better words.
            return List.of();
        }
    }

    private List<Finding> findings(Resource object) {
        List<Remark> remarks = new ArrayList<>();
        Mapping pod = object.body();
        for (Request child = Controllers.childOf(object);
                child != null;
                child = Controllers.childOf(child.resource().withBody(pod))) {
            Review review = new Review(child, snapshot);
            policies.mutate(review);
            if (!review.refused()) {
                policies.validate(review);
            }
            remarks.addAll(review.remarks().all());
            pod = review.object();
        }
        Admission admission = new Admission(pod, List.of(), new Remarks(remarks), List.of());
        admission.remarks().warnings().forEach(warning -> policyWarnings.accept("in its pods, " + warning));
        return Lists.filter(
                new PodAnalysis(snapshot, Images.NONE, Observations.NONE)
                        .of(Workload.of(object), admission)
                        .findings(),
                finding -> (finding.serious() || finding.type().is(FindingType.Trait.WIDENING))
                        && !IgnoreAnnotation.covers(object, finding.type()));
    }

    private static Resource without(Resource object, Set<Pointer> paths) {
        Mapping body = object.body();
        for (Pointer path : paths) {
            body = path.set(body, null);
        }
        return object.withBody(body);
    }

    private static String command(Resource object) {
        ObjectRef target = object.metadata().has("name") ? object.ref() : object.controller();
        return target == null
                ? "kubectl secperm explain -f FILE --live"
                : ShellWords.line(List.of(
                        "kubectl",
                        "secperm",
                        "explain",
                        target.kind().toLowerCase(Locale.ROOT) + "/" + target.name(),
                        "-n",
                        target.namespace()));
    }
}
