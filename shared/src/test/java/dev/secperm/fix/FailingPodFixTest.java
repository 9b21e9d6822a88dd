package dev.secperm.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.Messages;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.FixAll;
import dev.secperm.usecase.FixPlan;
import dev.secperm.usecase.Input;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code fix} says of the findings that only a workload's failing pod has. */
class FailingPodFixTest {

    private static final String POLICY = """
            {apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: default-fsgroup%s},
             spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 2000, max: 2000}]}}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {file: x}}
            ---
            {apiVersion: v1, kind: Namespace, metadata: {name: default}}
            """;

    private static final String SET_AND_POD = """
            {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, uid: s}, spec: {template: {spec: %1$s}}}
            ---
            {apiVersion: v1, kind: Pod, spec: %1$s,
             metadata: {name: db-0, uid: p, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}}
            """;

    private static final String MONGO = """
            {securityContext: {runAsUser: 0, runAsGroup: 999}, volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}],
             containers: [{name: c, image: "mongo:8", args: [--keyFile, /key/file], volumeMounts: [{name: key, mountPath: /key}]}]}""";

    @ParameterizedTest
    @ValueSource(strings = {"", ", uid: u"})
    void aFaultOfAPodThatIsOlderThanAPolicyIsCuredToo(String stored) {
        FixPlan plan = plan(MONGO, POLICY.formatted(stored), "");

        assertThat(plan.before().findings().map(entry -> entry.finding().label()))
                .contains("error[program-refuses]", "warning[file-unreadable]");
        assertThat(plan.chosen().get(0).fixes()).hasSize(1);
        assertThat(unfixed(plan)).isEmpty();
    }

    @Test
    void aPodThatAPolicyWouldCureIsToBeReplaced() {
        FixPlan plan = plan("""
                {securityContext: {runAsUser: 999, runAsGroup: 999}, volumes: [{name: key, secret: {secretName: key, defaultMode: 288}}],
                 containers: [{name: c, image: x, volumeMounts: [{name: key, mountPath: /key}]}]}""", POLICY.formatted(", uid: u"), "cat: /key/file: Permission denied");

        assertThat(plan.chosen().get(0).fixes()).isEmpty();
        assertThat(plan.chosen().get(0).left())
                .filteredOn(Finding::serious)
                .singleElement()
                .satisfies(finding -> assertThat(finding.help()).endsWith("so delete the failing one."));
    }

    @Test
    void aDenialThatTheFixDoesNotTouchStays() {
        FixPlan plan = plan(MONGO, POLICY.formatted(""), "touch: /opt/x: Permission denied");

        assertThat(plan.chosen().get(0).fixes()).isNotEmpty();
        assertThat(unfixed(plan)).containsExactly("error[access-denied]");
    }

    @Test
    void aDirectoryThatTheLogShowsToBeInUseStaysAnError() {
        FixPlan plan = plan(
                """
                {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],
                 containers: [{name: c, image: "postgres:17", volumeMounts: [{name: v, mountPath: /var/lib/postgresql/data}]}]}""",
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}",
                "initdb: error: directory \"/var/lib/postgresql/data\" exists but is not empty");

        assertThat(unfixed(plan)).containsExactly("error[directory-not-empty]");
    }

    private static FixPlan plan(String spec, String context, String log) {
        List<Resource> objects = Trees.objects(SET_AND_POD.formatted(spec));
        List<Resource> subjects = objects.subList(0, 1);
        Snapshot snapshot = Trees.snapshot(Lists.join(Trees.objects(context), objects))
                .builder()
                .backedByCluster()
                .build();
        CrashEvidence crash = new CrashEvidence(objects.get(1), Map.of("c", Messages.inLog(log, "its log")), false);
        Observations seen =
                Observations.ofCrashes(subjects, Map.of(objects.get(0).ref(), crash), snapshot);
        Runner runner = new Runner(new Engine(snapshot, Assumptions.NONE, seen), Fetcher.NONE);
        return new FixAll(runner, new Input(subjects, List.of(), List.of(), "default"), FixOptions.ANY)
                .plan(new Explain(runner).of(subjects), false, null);
    }

    private static List<String> unfixed(FixPlan plan) {
        return plan.notes().stream()
                .filter(FixPlan.Note.Unfixed.class::isInstance)
                .map(note -> ((FixPlan.Note.Unfixed) note).finding().label())
                .toList();
    }
}
