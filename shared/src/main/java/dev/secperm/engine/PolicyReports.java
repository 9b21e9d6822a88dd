package dev.secperm.engine;

import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.OwnPlugin;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.admission.MutationFindings;
import dev.secperm.finding.admission.UnreachedPolicy;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.ObjectReport;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the policies among a run's subjects. */
public final class PolicyReports {
    private PolicyReports() {}

    public static List<ObjectReport> of(List<Resource> subjects, Snapshot snapshot) {
        Set<ObjectRef> judged = subjects.stream()
                .filter(subject -> subject.kind() == Kind.MUTATION || subject.kind() == Kind.IDENTITY_POLICY)
                .map(Resource::ref)
                .collect(Collectors.toSet());
        if (judged.isEmpty()) {
            return List.of();
        }
        List<Mutation> mutations = OwnPlugin.MUTATIONS.in(snapshot, "").policies();
        List<Webhook> webhooks = Webhook.MUTATING.in(snapshot, "").policies().stream()
                .flatMap(List::stream)
                .toList();
        MutationFindings findings = new MutationFindings(mutations, judged);
        return Stream.concat(
                        OwnPlugin.IDENTITIES.in(snapshot, "").policies().stream()
                                .map(policy -> new ObjectReport(policy.resource(), "valid", List.of())),
                        mutations.stream()
                                .map(rule -> new ObjectReport(
                                        rule.resource(),
                                        findings.proved(rule.ref()) ? "proved to settle" : "not proved to settle",
                                        Lists.join(findings.about(rule.ref()), UnreachedPolicy.of(rule, webhooks)))))
                .filter(report -> judged.contains(report.resource().ref()))
                .toList();
    }
}
