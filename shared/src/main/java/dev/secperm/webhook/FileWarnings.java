package dev.secperm.webhook;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Controllers;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.FileModel;
import dev.secperm.files.identity.ImageUsers;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.finding.Severity;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.rules.Rules;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What the engine finds in a pod or template, split by whether the changes that the object records are the cause. */
record FileWarnings(OwnPolicies policies, Snapshot snapshot, Consumer<String> policyWarnings) {
    List<String> of(Resource object, Set<Pointer> ourChanges, boolean causedByUs) {
        try {
            List<Finding> findings = findings(object);
            boolean ourFsGroup = ourChanges.contains(
                    Pods.templatePath(Objects.requireNonNull(object.kind())).resolve(IdRules.FS_GROUP));
            // Widening needs an fsGroup, so the commonest case is settled without a second run of the model.
            boolean settled = ourChanges.isEmpty()
                    || !Lists.any(findings, finding -> !ourFsGroup || finding.type() != FindingType.MODE_WIDENED);
            Map<String, Integer> without = settled
                    ? Map.of()
                    : findings(without(object, ourChanges)).stream()
                            .collect(Collectors.toMap(Finding::key, Finding::gravity, Math::max));
            List<Finding> wanted = Lists.filter(findings, finding -> {
                boolean ours = !ourChanges.isEmpty()
                        && (settled || finding.gravity() > without.getOrDefault(finding.key(), Integer.MIN_VALUE));
                return causedByUs ? ours : !ours && finding.severity() != Severity.INFO;
            });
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
        Remarks remarks = Remarks.empty();
        Mapping pod = object.body();
        for (Request child = Controllers.childOf(object);
                child != null;
                child = Controllers.childOf(child.resource().withBody(pod))) {
            Review review = new Review(child, snapshot, remarks);
            policies.mutate(review);
            if (!review.refused()) {
                policies.validate(review);
            }
            pod = review.object();
        }
        List<Finding> files = Rules.check(FileModel.predict(
                Objects.requireNonNull(Workload.of(object)).withPod(pod), snapshot, ImageUsers.NONE, Map.of()));
        remarks.warnings().forEach(warning -> policyWarnings.accept("in its pods, " + warning));
        return Lists.filter(
                Lists.join(AdmissionFindings.of(object, new Admission(pod, List.of(), remarks, List.of())), files),
                finding -> (finding.severity() != Severity.INFO || finding.type() == FindingType.MODE_WIDENED)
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
