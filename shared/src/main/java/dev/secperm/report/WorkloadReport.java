package dev.secperm.report;

import dev.secperm.admission.Admission;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One workload's files and findings. The path is the one that the answer was narrowed to, if any. */
public record WorkloadReport(
        Admission admission,
        PodFiles files,
        List<Finding> findings,
        @Nullable String path,
        @Nullable Replicas replicas) {
    /** The object that the report is named after. */
    public Resource subject() {
        return replicas == null ? workload().resource() : replicas.owner();
    }

    WorkloadReport standingFor(Replicas pods) {
        return new WorkloadReport(admission, files, findings, path, pods);
    }

    List<Unknown> unexplained() {
        return workload().stored() && path == null ? Confirmations.unexplained(files, findings) : List.of();
    }

    public Workload workload() {
        return files.workload();
    }

    /** The workload as its object has it, before admission. */
    public Workload written() {
        return workload().withBody(workload().resource().body());
    }

    public WorkloadReport withRemark(Cause context) {
        return new WorkloadReport(
                admission.withRemarks(admission.remarks().plus(context)), files, findings, path, replicas);
    }

    public WorkloadReport withUnknowns(List<Unknown> more) {
        return new WorkloadReport(admission, files.withUnknowns(more), findings, path, replicas);
    }

    /** A container's files: all of them, or those at and below the path that was asked about. */
    public List<FileEntry> filesOf(ContainerFiles container) {
        if (path == null) {
            return container.files();
        }
        List<FileEntry> below = Lists.filter(container.files(), file -> UnixPaths.within(path, file.path()));
        FileEntry asked = container.mounts().resolve(path);
        return asked == null || Lists.any(below, file -> file.path().equals(path))
                ? below
                : Lists.join(List.of(asked), below);
    }

    public @Nullable ContainerFiles container(@Nullable String name) {
        return files.containers().stream()
                .filter(container -> container.container().name().equals(name))
                .findFirst()
                .orElse(null);
    }

    public WorkloadReport withFindings(List<Finding> others) {
        return new WorkloadReport(admission, files, others, path, replicas);
    }

    /** With the findings of one of its pods. Of two about one thing the pod's counts, since it rests on more. */
    public WorkloadReport withFindingsOf(WorkloadReport pod) {
        Set<FindingKey> keys = new HashSet<>(Lists.map(pod.findings, Finding::key));
        List<Finding> all = Stream.concat(
                        pod.findings.stream(), findings.stream().filter(finding -> !keys.contains(finding.key())))
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
        return new WorkloadReport(admission, files.stuckIn(pod.stuck()), all, path, replicas)
                .withUnknowns(pod.unexplained());
    }

    /** Whether the path that was asked about lies outside all of this container's mounts. */
    public boolean pathInImage(ContainerFiles container) {
        return path != null && container.mounts().mountOf(path) == null;
    }

    WorkloadReport narrow(@Nullable String name, @Nullable String onlyPath) {
        WorkloadReport narrowed = new WorkloadReport(
                admission,
                files.withContainers(Lists.filter(
                        files.containers(),
                        container ->
                                name == null || container.container().name().equals(name))),
                findings,
                onlyPath,
                replicas);
        Set<String> volumes = new HashSet<>();
        narrowed.files
                .containers()
                .forEach(container -> narrowed.filesOf(container)
                        .forEach(file -> volumes.add(file.mount().volume().name())));
        return narrowed.withFindings(Lists.filter(findings, finding -> concerns(finding, name, onlyPath, volumes)));
    }

    private static boolean concerns(
            Finding finding, @Nullable String container, @Nullable String path, Set<String> volumes) {
        Finding.Place place = finding.place();
        if (place.container() == null || finding.type().is(FindingType.Trait.PER_VOLUME)) {
            return place.volume() == null || volumes.contains(place.volume());
        }
        String its = place.path();
        boolean onPath = path == null
                || its == null
                || UnixPaths.within(path, its)
                || UnixPaths.within(its, path)
                || Glob.matches(its, path)
                || (finding.type().is(FindingType.Trait.PER_MOUNT) && volumes.contains(place.volume()));
        return onPath && (container == null || container.equals(place.container()));
    }

    /** The ids of a pod that an SCC or PSP refuses are not those of the pod that it will admit, so what rests on them is left out. */
    public WorkloadReport withoutFollowOns() {
        boolean refused = !admission.remarks().choices().isEmpty()
                && admission.remarks().winner() == null
                && admission.refusalCertain();
        return refused
                ? withFindings(Lists.filter(findings, finding -> !finding.type().is(FindingType.Trait.RESTS_ON_IDS)))
                : this;
    }

    /** Why a stored pod is stuck, in Kubernetes' own word; null if it is not. */
    public @Nullable String stuck() {
        return files.stuck();
    }
}
