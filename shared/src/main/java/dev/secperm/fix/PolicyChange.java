package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A change to the policy behind a finding, for its owner to make, proved to remove that finding. */
public record PolicyChange(Finding finding, Resource policy, Mapping after) {

    public static List<PolicyChange> behind(Engine engine, WorkloadReport report) {
        List<PolicyChange> changes = new ArrayList<>();
        Snapshot seen = engine.snapshot().seenFrom(report.workload().resource());
        for (Finding finding : Lists.filter(report.findings(), Finding::worthFixing)) {
            for (Resource policy : finding.because().stream()
                    .filter(cause -> cause.source() instanceof Attribution || refusesBreakage(cause))
                    .map(Cause::object)
                    .filter(Objects::nonNull)
                    .distinct()
                    .map(Query::of)
                    .filter(Objects::nonNull)
                    .map(query -> seen.find(query).orNull())
                    .filter(Objects::nonNull)
                    .toList()) {
                candidates(policy, report.workload().namespace())
                        // Nobody is advised to exempt a namespace from a policy that refuses it.
                        .limit(
                                finding.type() == AdmissionFindings.REFUSED && policy.kind() == Kind.IDENTITY_POLICY
                                        ? 1
                                        : Long.MAX_VALUE)
                        .filter(after -> !Nodes.same(after, policy.body())
                                && cures(engine.forTrials().with(List.of(policy.withBody(after))), report, finding))
                        .findFirst()
                        .ifPresent(after -> changes.add(new PolicyChange(finding, policy, after)));
            }
        }
        return changes;
    }

    /** A stored pod keeps what a policy did to it, so no change of the policy shows there. */
    private static boolean cures(Engine changed, WorkloadReport report, Finding finding) {
        return !Lists.any(
                changed.explain(report.written()).findings(),
                left -> left.key().equals(finding.key()) || left.type() == AdmissionFindings.REFUSED);
    }

    private static boolean refusesBreakage(Cause cause) {
        return cause.object() != null && cause.object().kind().equals(Kind.IDENTITY_POLICY.title());
    }

    public List<Difference> differences() {
        return Difference.between(policy.body(), after);
    }

    /** An SCC has no rule that checks without filling in, and a wider one is never offered. */
    private static Stream<Mapping> candidates(Resource policy, String namespace) {
        Mapping body = policy.body();
        Pointer excluded = Pointer.of("spec", "match", "excludedNamespaces");
        Supplier<Mapping> excluding = () -> excluded.set(
                body, Nodes.of(Lists.plus(excluded.parent().mappingIn(body).texts(excluded.last()), namespace)));
        return switch (Objects.requireNonNull(policy.kind())) {
            case SCC -> Stream.of();
            case PSP -> mayRunAs(body, Pointer.of("spec", "fsGroup", "rule"));
            case KUBEWARDEN_CLUSTER_POLICY, KUBEWARDEN_POLICY -> mayRunAs(body, Pointer.of("spec", "settings", "rule"));
            case IDENTITY_POLICY ->
                Stream.of(Pointer.of("spec", "onBreakage").set(body, Nodes.of("Skip")), excluding.get());
            default -> Stream.of(excluding.get());
        };
    }

    private static Stream<Mapping> mayRunAs(Mapping body, Pointer rule) {
        return rule.in(body) == null ? Stream.of() : Stream.of(rule.set(body, Nodes.of("MayRunAs")));
    }
}
