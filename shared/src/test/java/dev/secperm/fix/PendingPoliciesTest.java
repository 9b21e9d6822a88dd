package dev.secperm.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.report.Report;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** People fix their workloads first, and apply the policy afterwards. The pods must run in between. */
class PendingPoliciesTest {

    private static final String POLICY = """
            {apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: default-fsgroup%s},
             spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {file: x}}
            ---
            {apiVersion: v1, kind: Namespace, metadata: {name: default}}
            """;

    private static final String WORKLOAD = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {template: {spec: {
             securityContext: {%s}, volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}],
             containers: [{name: c, image: x, command: [%s], volumeMounts: [{name: key, mountPath: /key}]}]}}}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            runAsUser: 999, runAsGroup: 999, fsGroup: 999 | cat, /key/file
            runAsUser: 999, runAsGroup: 999               | mongod, --keyFile, /key/file
            runAsUser: 0, runAsGroup: 0                   | mongod, --keyFile, /key/file
            """)
    void aFixWorksBothBeforeAndAfterThePolicyIsApplied(String security, String command) {
        Resource workload = Trees.objects(WORKLOAD.formatted(security, command)).get(0);
        List<Resource> context = Trees.objects(POLICY.formatted(""));

        Repair repair = repair(workload, context);

        assertThat(repair.fixes()).isNotEmpty().noneMatch(fix -> fix.title().contains("fsGroup: 999"));
        assertThat(problems(repair.result(), context)).isEmpty();
        assertThat(problems(repair.result(), context.subList(1, context.size())))
                .isEmpty();
    }

    @Test
    void aFixMayCountOnAPolicyThatTheClusterHas() {
        Resource workload = Trees.objects(
                        WORKLOAD.formatted("runAsUser: 999, runAsGroup: 999, fsGroup: 999", "cat, /key/file"))
                .get(0);

        Repair repair = repair(workload, Trees.objects(POLICY.formatted(", uid: u")));

        assertThat(Pods.context(Workload.of(repair.result()).pod()).has("fsGroup"))
                .isFalse();
    }

    @Test
    void aFixMayCountOnWhatBothVersionsOfAPolicyFillIn() {
        Resource workload = Trees.objects(
                        WORKLOAD.formatted("runAsUser: 999, runAsGroup: 999, fsGroup: 999", "cat, /key/file"))
                .get(0);
        Resource stored = Trees.objects(POLICY.formatted(", uid: u")).get(0);

        Repair repair = repair(workload, Trees.objects(POLICY.formatted("")), stored);

        assertThat(repair.fixes()).isNotEmpty();
        assertThat(Pods.context(Workload.of(repair.result()).pod()).has("fsGroup"))
                .isFalse();
    }

    @Test
    void aFixWorksUnderTheVersionThatAFileReplaces() {
        Resource workload = Trees.objects(WORKLOAD.formatted(
                        "runAsUser: 0, runAsGroup: 0, fsGroup: 1000", "mongod, --keyFile, /key/file"))
                .get(0);
        List<Resource> cluster = Trees.objects(POLICY.formatted(", uid: u"));
        List<Resource> files = Trees.objects(POLICY.formatted("").replace("MustRunAs", "MayRunAs"));
        assertThat(repair(workload, files).fixes())
                .singleElement()
                .matches(fix -> fix.title().contains("remove fsGroup"));

        Repair repair = repair(workload, files, cluster.get(0));

        assertThat(problems(repair.result(), files)).isEmpty();
        assertThat(problems(repair.result(), cluster)).isEmpty();
    }

    private static Repair repair(Resource workload, List<Resource> context, Resource... fetched) {
        Snapshot.Builder live = Trees.snapshot(context).builder().backedByCluster();
        List.of(fetched).forEach(live::addBeneath);
        return Repair.of(new Engine(live.build(), Assumptions.NONE, Observations.NONE), workload, FixOptions.ANY, null);
    }

    private static List<String> problems(Resource workload, List<Resource> context) {
        return Trees.explain(Lists.plus(context, workload))
                .findings()
                .map(Report.Entry::finding)
                .filter(Finding::serious)
                .map(Finding::line)
                .toList();
    }
}
