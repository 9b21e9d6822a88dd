package dev.secperm.report;

import dev.secperm.admission.Admission;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One workload's files and findings. The paths are those that the answer was narrowed to, if any. */
public record WorkloadReport(
        Admission admission,
        PodFiles files,
        List<Finding> findings,
        List<String> paths,
        @Nullable Replicas replicas) {
    /** The object that the report is named after. */
    public Resource subject() {
        return replicas == null ? workload().resource() : replicas.owner();
    }

    WorkloadReport standingFor(Replicas pods) {
        return new WorkloadReport(admission, files, findings, paths, pods);
    }

    List<Unknown> unexplained() {
        return workload().stored() && paths.isEmpty() ? Confirmations.unexplained(files, findings) : List.of();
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
                admission.withRemarks(admission.remarks().plus(context)), files, findings, paths, replicas);
    }

    public WorkloadReport withUnknowns(List<Unknown> more) {
        return new WorkloadReport(admission, files.withUnknowns(more), findings, paths, replicas);
    }

    /** A container's files: all of them, or those at and below the paths that were asked about. */
    public List<FileEntry> filesOf(ContainerFiles container) {
        if (paths.isEmpty()) {
            return container.files();
        }
        Map<String, FileEntry> found = new LinkedHashMap<>();
        List<FileEntry> all = container.files();
        for (String path : paths) {
            if (container.image().wasRead() || container.mounts().mountOf(path) != null) {
                found.put(path, asked(container, path));
            }
            Lists.filter(all, file -> UnixPaths.within(path, file.path()))
                    .forEach(file -> found.putIfAbsent(file.path(), file));
        }
        return List.copyOf(found.values());
    }

    /**
     * The file at a path that the user asked about. It is known to be missing if it lies in an emptyDir that only this
     * container mounts, the image was read, and no script makes the file.
     */
    private FileEntry asked(ContainerFiles container, String path) {
        FileEntry file = container.mounts().locate(path);
        boolean absent = container.image().wasRead()
                && !file.inImage()
                && files.emptyFor(container, file.mount())
                && !container.mounts().toWrite(path).path().equals(file.path());
        return absent
                ? new FileEntry(
                        path,
                        file.mount(),
                        FileEntry.Presence.MISSING,
                        Inode.unknown(Stat.Type.UNKNOWN, Cause.derived("an emptyDir starts empty")),
                        null,
                        null)
                : file.named(path);
    }

    public @Nullable ContainerFiles container(@Nullable String name) {
        return files.containers().stream()
                .filter(container -> container.container().name().equals(name))
                .findFirst()
                .orElse(null);
    }

    public WorkloadReport withFindings(List<Finding> others) {
        return new WorkloadReport(admission, files, others, paths, replicas);
    }

    /**
     * Adds the findings of one of its pods. Where both have a finding with one key, the pod's is kept, since it has
     * more evidence.
     */
    public WorkloadReport withFindingsOf(WorkloadReport pod) {
        Set<FindingKey> keys = new HashSet<>(Lists.map(pod.findings, Finding::key));
        List<Finding> all = Stream.concat(
                        pod.findings.stream(), findings.stream().filter(finding -> !keys.contains(finding.key())))
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
        return new WorkloadReport(admission, files.stuckIn(pod.stuck()), all, paths, replicas)
                .withUnknowns(pod.unexplained());
    }

    /** The paths that were asked about, and that lie in an image which was not read. */
    public List<String> unreadPaths(ContainerFiles container) {
        return container.image().wasRead()
                ? List.of()
                : Lists.filter(paths, path -> container.mounts().mountOf(path) == null);
    }

    WorkloadReport narrow(@Nullable String name, List<String> onlyPaths) {
        WorkloadReport narrowed = new WorkloadReport(
                admission,
                files.withContainers(Lists.filter(
                        files.containers(),
                        container ->
                                name == null || container.container().name().equals(name))),
                findings,
                onlyPaths,
                replicas);
        Set<String> volumes = new HashSet<>();
        narrowed.files
                .containers()
                .forEach(container -> narrowed.filesOf(container)
                        .forEach(file -> volumes.add(file.mount().volume().name())));
        return narrowed.withFindings(Lists.filter(
                findings,
                finding -> onlyPaths.isEmpty()
                        ? concerns(finding, name, null, volumes)
                        : Lists.any(onlyPaths, path -> concerns(finding, name, path, volumes))));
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

    /**
     * If every SCC or PSP refuses the pod, leaves out the findings that depend on its ids. The pod will have other ids
     * once it is admitted.
     */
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
