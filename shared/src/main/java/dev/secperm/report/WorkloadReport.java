package dev.secperm.report;

import dev.secperm.admission.Admission;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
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
        return workload().stored() && path == null ? Confirmations.unexplained(workload(), findings) : List.of();
    }

    public Workload workload() {
        return files.workload();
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
        Set<String> keys = new HashSet<>(Lists.map(pod.findings, Finding::key));
        List<Finding> all = Stream.concat(
                        pod.findings.stream(), findings.stream().filter(finding -> !keys.contains(finding.key())))
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
        return new WorkloadReport(
                new Admission(
                        admission.object(),
                        admission.changes(),
                        admission.remarks(),
                        Lists.join(admission.unknowns(), pod.unexplained())),
                files,
                all,
                path,
                replicas);
    }

    /** Whether the path that was asked about lies outside all of this container's mounts. */
    public boolean pathInImage(ContainerFiles container) {
        return path != null && container.mounts().mountOf(path) == null;
    }

    WorkloadReport narrow(@Nullable String name, @Nullable String onlyPath) {
        List<ContainerFiles> containers = files.containers().stream()
                .filter(container ->
                        name == null || container.container().name().equals(name))
                .map(container -> onlyPath == null ? container : narrow(container, onlyPath))
                .toList();
        Set<String> volumes = new HashSet<>();
        containers.forEach(container -> container
                .files()
                .forEach(file -> volumes.add(file.mount().volume().name())));
        List<Finding> kept = findings.stream()
                .filter(finding -> concerns(finding, name, onlyPath, volumes))
                .toList();
        return new WorkloadReport(
                admission,
                new PodFiles(files.workload(), files.version(), files.volumes(), containers, files.unknowns()),
                kept,
                onlyPath,
                replicas);
    }

    private static boolean concerns(
            Finding finding, @Nullable String container, @Nullable String path, Set<String> volumes) {
        Finding.Place place = finding.place();
        // These are given once for a volume, at the first file that shows them, but hold for all who mount it.
        boolean ofVolume = place.container() == null
                || finding.type() == FindingType.MODE_WIDENED
                || finding.type() == FindingType.FSGROUP_IGNORED;
        if (ofVolume) {
            return place.volume() == null || volumes.contains(place.volume());
        }
        String its = place.path();
        boolean onPath = path == null
                || its == null
                || UnixPaths.within(path, its)
                || UnixPaths.within(its, path)
                || Glob.matches(its, path)
                || (finding.type() == FindingType.FILE_UNREADABLE && volumes.contains(place.volume()));
        return onPath && (container == null || container.equals(place.container()));
    }

    private static ContainerFiles narrow(ContainerFiles container, String path) {
        List<FileEntry> files = new ArrayList<>(container.files().stream()
                .filter(file -> UnixPaths.within(path, file.path()))
                .toList());
        FileEntry asked = container.mounts().resolve(path);
        if (asked != null && files.stream().noneMatch(file -> file.path().equals(path))) {
            files.add(0, asked);
        }
        return container.with(files, container.uses());
    }
}
