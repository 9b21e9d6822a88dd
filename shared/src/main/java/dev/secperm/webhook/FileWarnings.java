package dev.secperm.webhook;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Controllers;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.engine.Analyses;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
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

/** What the engine finds in a pod or template, split by whether secperm's own changes are the cause. */
record FileWarnings(OwnPolicies policies, Analyses analyses, Snapshot snapshot, Consumer<String> policyWarnings) {

    /** {@code all} becomes Events. {@code told} is the part that this route warns of; the other route warns of the rest. */
    record Found(List<Noticed> all, List<Noticed> told) {
        static final Found NOTHING = new Found(List.of(), List.of());
    }

    /** {@code before} is the object without our changes, which are at these paths. */
    Found of(Resource object, Resource before, Set<Pointer> ourChanges, boolean causedByUs) {
        try {
            List<Finding> findings = findings(object);
            boolean ourFsGroup = ourChanges.contains(
                    Pods.templatePath(Objects.requireNonNull(object.kind())).resolve(IdRules.FS_GROUP));
            // Widening needs an fsGroup, so the commonest case is settled without a second run of the model.
            boolean allOurs = !Lists.any(
                    findings, finding -> !ourFsGroup || !finding.type().is(FindingType.Trait.WIDENING));
            FindingDelta delta = FindingDelta.between(
                    ourChanges.isEmpty() ? findings : allOurs ? List.of() : findings(before), findings);
            List<Finding> others = Lists.filter(delta.unchanged(), Finding::serious);
            return new Found(
                    causedByUs ? List.of() : Lists.map(Lists.join(delta.regressions(), others), Noticed::of),
                    Lists.map(causedByUs ? delta.regressions() : others, Noticed::of));
        } catch (BadInputException e) {
            // The API server's own validation is about to refuse this pod, in better words.
            return Found.NOTHING;
        } catch (Budget.Spent e) {
            List<Noticed> gap = List.of(new Noticed(
                    NotJudged.TYPE.id(),
                    NotJudged.TYPE.severity().label(),
                    "the pod is too large for the webhook, so its files were not judged"));
            return new Found(gap, gap);
        }
    }

    private List<Finding> findings(Resource object) {
        return Lists.filter(
                object.kind() == Kind.POD ? analyses.findings(object) : ofItsPods(object),
                finding -> (finding.serious() || finding.type().is(FindingType.Trait.WIDENING))
                        && !IgnoreAnnotation.covers(object, finding.type()));
    }

    private List<Finding> ofItsPods(Resource object) {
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
        return analyses.report(Workload.of(object).withPod(pod), admission).findings();
    }

    /**
     * The object without the fields at these paths. A list item whose name is among them, such as a repair's init container,
     * stays whole.
     */
    static Resource without(Resource object, Set<Pointer> paths) {
        List<Pointer> items = paths.stream()
                .filter(path -> path.steps().size() > 2 && path.last().equals("name"))
                .map(Pointer::parent)
                .toList();
        Mapping body = object.body();
        for (Pointer path : paths) {
            body = Lists.any(items, path::startsWith) ? body : path.set(body, null);
        }
        return object.withBody(body);
    }

    static String command(Resource object) {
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
