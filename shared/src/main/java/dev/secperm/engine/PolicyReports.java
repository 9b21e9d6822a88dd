package dev.secperm.engine;

import dev.secperm.admission.Chain;
import dev.secperm.admission.Policies;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.admission.MutationFindings;
import dev.secperm.finding.admission.UnreachedPolicy;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.ObjectReport;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the policies among a run's subjects. */
final class PolicyReports {
    private PolicyReports() {}

    static List<ObjectReport> of(List<Resource> subjects, Supplier<Chain> chain) {
        Set<ObjectRef> judged = subjects.stream()
                .filter(subject -> subject.kind() == Kind.MUTATION || subject.kind() == Kind.IDENTITY_POLICY)
                .map(Resource::ref)
                .collect(Collectors.toSet());
        if (judged.isEmpty()) {
            return List.of();
        }
        Policies policies = chain.get().policies();
        MutationFindings findings = new MutationFindings(policies.mutations(), judged);
        return Stream.concat(
                        policies.identities().stream()
                                .map(policy -> new ObjectReport(policy.resource(), "valid", List.of())),
                        policies.mutations().stream()
                                .map(rule -> new ObjectReport(
                                        rule.resource(),
                                        findings.proved(rule.ref()) ? "proved to settle" : "not proved to settle",
                                        Lists.join(
                                                findings.about(rule.ref()),
                                                UnreachedPolicy.of(rule, policies.webhooks(Kind.MUTATING_WEBHOOKS))))))
                .filter(report -> judged.contains(report.resource().ref()))
                .toList();
    }
}
