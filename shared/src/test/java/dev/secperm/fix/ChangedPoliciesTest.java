package dev.secperm.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.report.ImpactReport;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.usecase.Impact;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A controller's complaint outlives the policy that caused it, and a policy in a file is not yet the cluster's. */
class ChangedPoliciesTest {
    private static final String STORED = ", uid: u";
    private static final String REQUIRES =
            "has(object.spec.securityContext.runAsNonRoot) && object.spec.securityContext.runAsNonRoot";
    private static final String FORBIDS = "!has(object.spec.securityContext.runAsNonRoot)";
    private static final String DENIED = "ValidatingAdmissionPolicy 'walk' with binding 'walk' denied request: no";
    private static final String BY_SERVER = "the API server refuses the pod";
    private static final String BY_POLICY = "ValidatingAdmissionPolicy walk refuses the pod: no";
    private static final String INJECTOR = """
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh, uid: m},
             webhooks: [{name: mesh.example.com, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"", INJECTOR})
    void aDeletedPolicyRefusesNothing(String others) {
        WorkloadReport report = explain(live("", others), DENIED);

        assertThat(refusals(report)).isEmpty();
        assertThat(Lists.map(report.admission().remarks().context(), Cause::text))
                .anyMatch(text -> text.contains("walk is no longer in force") && text.endsWith(DENIED));
    }

    @Test
    void aLoosenedPolicyRefusesNothing() {
        assertThat(refusals(explain(live("", policy(STORED, "true")), DENIED))).isEmpty();
    }

    @Test
    void aPolicyThatStillRefusesIsConfirmed() {
        WorkloadReport report = explain(live("", policy(STORED, REQUIRES)), DENIED);

        assertThat(refusals(report)).containsExactly(BY_POLICY);
        assertThat(report.admission().remarks().refusals().get(0).because())
                .anyMatch(cause -> cause.text().endsWith("FailedCreate event says: " + DENIED));
    }

    @Test
    void theEventStandsIfAnUnknownMutationMayBeItsCause() {
        assertThat(refusals(explain(live("", policy(STORED, "true") + INJECTOR), DENIED)))
                .containsExactly(BY_SERVER);
    }

    @Test
    void theEventStandsIfThePoliciesWereNotListed() {
        Engine engine =
                new Engine(Snapshot.EMPTY.builder().backedByCluster().build(), Assumptions.NONE, Observations.NONE);

        assertThat(refusals(explain(engine, DENIED))).containsExactly(BY_SERVER);
    }

    @Test
    void aRefusalThatOnlyAnEventShowsQuotesItAndPointsToADryRun() {
        String message = "admission webhook x denied the request";
        WorkloadReport report = explain(live("", ""), message);

        assertThat(AdmissionFindings.serverMessages(report.findings().get(0)))
                .singleElement()
                .asString()
                .endsWith(message);
        assertThat(report.admission().remarks().context())
                .anyMatch(cause -> cause.text().contains("--dry-run=server"));
        assertThat(new ServerAnswer(null, message)
                        .over(report.admission())
                        .remarks()
                        .context())
                .isEmpty();
    }

    @Test
    void theEventStandsIfThePolicyWasNotEvaluated() {
        assertThat(refusals(explain(live("", policy(STORED, "(")), DENIED))).containsExactly(BY_SERVER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pod-security.kubernetes.io/enforce: baseline | violates PodSecurity restricted:latest                       | 0
            team: shop                                   | violates PodSecurity restricted:latest                       | 1
            pod-security.kubernetes.io/enforce: baseline | admission webhook x denied the request: violates PodSecurity | 1
            """)
    void onlyALabelOverrulesPodSecuritysEvent(String label, String message, int refusals) {
        String namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default, uid: ns, labels: {%s}}}";

        assertThat(refusals(explain(live("", namespace.formatted(label)), message)))
                .hasSize(refusals);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", INJECTOR})
    void aLooserVersionInAFileCuresTheRefusal(String others) {
        assertThat(refusals(explain(live(policy("", "true"), policy(STORED, REQUIRES) + others), DENIED)))
                .isEmpty();
    }

    @Test
    void impactShowsWhatAPolicyChangesInPodsThatWereOnceRefused() {
        ImpactReport impact = impact("", DENIED, """
                {apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: fsgroup},
                 spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}}}
                """);

        assertThat(Lists.map(impact.altered(), altered -> altered.policy().name()))
                .containsExactly("fsgroup");
    }

    @Test
    void impactFindsTheFixForPodsThatWereOnceRefused() {
        assertThat(help(impact("", DENIED, policy("", REQUIRES))))
                .startsWith("set runAsNonRoot: true.")
                .endsWith("`fix` shows the change.");
    }

    @Test
    void impactPromisesNoFixThatTheClustersVersionRefuses() {
        String cluster = policy(STORED, FORBIDS);

        assertThat(Repair.of(live(policy("", REQUIRES), cluster), deployment(""), FixOptions.ANY, null)
                        .fixes())
                .isEmpty();
        assertThat(help(impact(cluster, "", policy("", REQUIRES))))
                .isEqualTo("secperm found no change that works under both the cluster's policies and the new ones.\n"
                        + "once the new ones are applied, you can set runAsNonRoot: true. If you do that now, "
                        + BY_POLICY + ".");
    }

    @Test
    void impactPromisesAFixThatBothVersionsAdmit() {
        assertThat(help(impact(policy(STORED, "true"), "", policy("", REQUIRES))))
                .startsWith("set runAsNonRoot: true.");
    }

    private static String policy(String metadata, String expression) {
        return """
                ---
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: walk%1$s}, spec: {
                 matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]},
                 validations: [{expression: "%2$s", message: "no"}]}}
                ---
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: walk%1$s},
                 spec: {policyName: walk, validationActions: [Deny]}}
                """.formatted(metadata, expression);
    }

    private static Resource deployment(String complaint) {
        return Trees.objects("""
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: ok, uid: d},
                 spec: {template: {spec: {securityContext: {runAsUser: 1000}, containers: [{name: c, image: x}]}}},
                 status: {conditions: [{type: ReplicaFailure, status: "%s", message: "%s"}]}}
                """.formatted(complaint.isEmpty() ? "False" : "True", complaint))
                .get(0);
    }

    /** A cluster that has listed everything, beneath the given files. */
    private static Engine live(String files, String cluster) {
        Snapshot.Builder live = Trees.snapshot(Trees.objects(files)).builder().backedByCluster();
        Trees.objects(cluster).forEach(live::addBeneath);
        for (Kind kind : Kind.values()) {
            live.settle(Query.all(kind, ""), new Lookup.Absent());
        }
        return new Engine(live.build(), Assumptions.NONE, Observations.NONE);
    }

    private static WorkloadReport explain(Engine engine, String complaint) {
        return engine.explain(Workload.of(deployment(complaint)));
    }

    private static List<String> refusals(WorkloadReport report) {
        return Lists.map(Lists.filter(report.findings(), Finding::serious), Finding::message);
    }

    private static ImpactReport impact(String cluster, String complaint, String change) {
        Runner runner = new Runner(live("", cluster), Fetcher.NONE);
        return new Impact(runner, List.of(deployment(complaint)), Trees.objects(change), null)
                .study(Set.of(), object -> "fix");
    }

    private static String help(ImpactReport impact) {
        return impact.difference()
                .findings()
                .findFirst()
                .orElseThrow()
                .finding()
                .help();
    }
}
