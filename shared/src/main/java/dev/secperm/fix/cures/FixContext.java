package dev.secperm.fix.cures;

import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A finding, with the workload as it is written and as it was judged.
 *
 * @param copyImage the image for a private copy; null for the container's own
 */
public record FixContext(
        WorkloadReport report,
        Finding finding,
        Snapshot snapshot,
        @Nullable String copyImage) {
    Mapping body() {
        return report.workload().resource().body();
    }

    Pointer template() {
        return Pods.templatePath(
                Objects.requireNonNull(report.workload().resource().kind()));
    }

    /** The pod as it is written, before admission. */
    Mapping pod() {
        return template().mappingIn(body());
    }

    Edit edit(Edit.Method method, String title, Mapping pod, String... risks) {
        return new Edit(
                method,
                title,
                Stream.of(risks).filter(risk -> !risk.isEmpty()).toList(),
                template().set(body(), pod));
    }

    /** Null if the finding is about no container, or about one that admission added. */
    Pods.@Nullable Slot container() {
        return Pods.containers(pod()).stream()
                .filter(slot -> slot.name().equals(finding.place().container()))
                .findFirst()
                .orElse(null);
    }

    @Nullable
    ContainerFiles files() {
        return report.container(finding.place().container());
    }

    @Nullable
    FileEntry file() {
        ContainerFiles files = files();
        String path = finding.place().path();
        return files == null || path == null ? null : files.mounts().resolve(path);
    }

    /** Where the finding's volume is written; null if it is not. */
    @Nullable
    Pointer volume() {
        return volume(finding.place().volume());
    }

    @Nullable
    Pointer volume(@Nullable String name) {
        return item(Pointer.of("spec", "volumes"), node -> node.text("name", "").equals(name));
    }

    @Nullable
    Pointer mount(Mount mount) {
        Pods.Slot container = container();
        return container == null
                ? null
                : item(
                        container.path().child("volumeMounts"),
                        node -> UnixPaths.absolute(node.text("mountPath", "")).equals(mount.path()));
    }

    @Nullable
    Pointer item(Pointer list, Predicate<Mapping> wanted) {
        return items(list)
                .filter(path -> wanted.test(path.mappingIn(pod())))
                .findFirst()
                .orElse(null);
    }

    Stream<Pointer> items(Pointer list) {
        return IntStream.range(
                        0, list.parent().mappingIn(pod()).list(list.last()).size())
                .mapToObj(list::child);
    }

    /** The pod with one item of a list replaced by any number of others. */
    static Mapping splice(Mapping pod, Pointer list, int index, int removed, List<? extends Node> added) {
        List<Node> items = new ArrayList<>(list.parent().mappingIn(pod).list(list.last()));
        int at = Math.min(index, items.size());
        items.subList(at, at + removed).clear();
        items.addAll(at, added);
        return list.set(pod, Nodes.of(items));
    }
}
