package dev.secperm.usecase;

import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.FixOptions;
import dev.secperm.image.saved.ImageRecorder;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code snapshot --pull}: finds out what some workloads need to know of their images. */
public record SaveImages(Runner runner) {
    /**
     * An entrypoint takes other branches as root, or as an arbitrary user on a read-only root. Both are recorded too,
     * so that the snapshot still serves after a manifest changes its user.
     */
    private static final List<Mapping> VARIANTS = List.of(
            Nodes.mapping("runAsUser", 0L, "runAsNonRoot", false),
            Nodes.mapping("runAsUser", 1_000_650_000L, "readOnlyRootFilesystem", true));

    /** The workloads that are {@code weakened} get other findings from the saved facts than from their images. */
    public record Saved(List<Mapping> manifests, List<ObjectRef> weakened) {}

    public Saved of(List<Resource> subjects) {
        ImageRecorder recorder =
                new ImageRecorder(runner.asFetched().assumptions().images().reader());
        Explain noting = new Explain(runner.reading(recorder));
        Report saved = noting.withHelp(noting.of(subjects), FixOptions.ANY, object -> "");
        for (Mapping variant : VARIANTS) {
            List<Resource> changed = saved.workloads().stream()
                    .map(WorkloadReport::written)
                    .map(workload -> Resource.of(
                            Kind.POD,
                            workload.namespace(),
                            workload.ref().name(),
                            Nodes.mapping("spec", with(workload.spec(), variant))))
                    .toList();
            noting.withHelp(noting.of(changed), FixOptions.ANY, object -> "");
        }
        Map<ObjectRef, List<String>> real = verdicts(new Explain(runner).of(subjects));
        Map<ObjectRef, List<String>> kept = verdicts(saved);
        return new Saved(
                recorder.manifests(),
                Lists.filter(List.copyOf(real.keySet()), ref -> !Objects.equals(real.get(ref), kept.get(ref))));
    }

    private static Mapping with(Mapping spec, Mapping security) {
        return spec.with(
                "containers",
                Nodes.of(Lists.map(
                        spec.mappings("containers"), container -> container.with("securityContext", security))));
    }

    private static Map<ObjectRef, List<String>> verdicts(Report report) {
        Map<ObjectRef, List<String>> verdicts = new LinkedHashMap<>();
        report.workloads()
                .forEach(workload -> verdicts.put(
                        workload.workload().ref(),
                        Lists.map(
                                workload.findings(),
                                finding -> finding.severity() + " "
                                        + finding.type().id())));
        return verdicts;
    }
}
