package dev.secperm.fix.cures;

import dev.secperm.admission.Admission;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.finding.Finding;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.ShellessImages;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A finding, with the workload as it is written and as it was judged.
 *
 * @param body the object to edit: the report's own, or that after other fixes of the same kind
 * @param copyImage the image for a private copy; null for the container's own
 * @param admission tells what admission would make of an edited workload
 */
public record FixContext(
        WorkloadReport report,
        Finding finding,
        Mapping body,
        Snapshot snapshot,
        @Nullable String copyImage,
        Function<Workload, Admission> admission) {

    private static final int LONGEST_NAME = 63;

    Pointer template() {
        return report.workload().template();
    }

    /** The pod as it is written, before admission. */
    Mapping pod() {
        return template().mappingIn(body());
    }

    Edit edit(Edit.Method method, String title, Mapping pod, String... risks) {
        return editObject(method, title, template().set(body, pod), risks);
    }

    Edit editObject(Edit.Method method, String title, Mapping changed, String... risks) {
        return new Edit(
                method,
                title,
                Stream.of(risks).filter(risk -> !risk.isEmpty()).toList(),
                Difference.between(body, changed),
                changed);
    }

    /** Null if the finding is about no container, or about one that admission added. */
    Pods.@Nullable Slot container() {
        return Pods.CONTAINER_LISTS.stream()
                .map(list -> item(
                        Pointer.of("spec", list),
                        node -> node.name("name", "").equals(finding.place().container())
                                || (!node.has("name")
                                        && files() != null
                                        && node.at()
                                                == Objects.requireNonNull(files())
                                                        .container()
                                                        .node()
                                                        .at()
                                        && Nodes.same(
                                                node.get("image"),
                                                Objects.requireNonNull(files())
                                                        .container()
                                                        .node()
                                                        .get("image")))))
                .filter(Objects::nonNull)
                .findFirst()
                .map(path -> new Pods.Slot(path, path.mappingIn(pod())))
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
        return item(Pointer.of("spec", "volumes"), node -> node.name("name", "").equals(name));
    }

    /** Where the mount that holds a file is written; null if it is not. */
    @Nullable
    Pointer mount(@Nullable FileEntry file) {
        Pods.Slot container = container();
        return container == null || file == null
                ? null
                : item(
                        container.path().child("volumeMounts"),
                        node -> UnixPaths.absolute(node.name("mountPath", ""))
                                .equals(file.mount().path()));
    }

    @Nullable
    Pointer item(Pointer list, Predicate<Mapping> wanted) {
        List<Node> items = list.parent().mappingIn(pod()).list(list.last());
        return IntStream.range(0, items.size())
                .filter(i -> items.get(i) instanceof Mapping item && wanted.test(item))
                .mapToObj(list::child)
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

    /** A name like this one that no volume, or no container, has yet. */
    static String freeName(String wanted, Stream<String> names) {
        Set<String> taken = names.collect(Collectors.toSet());
        String stem = wanted.length() > LONGEST_NAME - 4
                ? wanted.substring(0, LONGEST_NAME - 4).replaceFirst("-+$", "")
                : wanted;
        return Stream.iterate(1, n -> n + 1)
                .map(n -> n == 1 ? stem : stem + "-" + n)
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
    }

    /** A name like this one, made of what a volume's name may hold, that the pod does not use. */
    String freeVolumeName(String wanted, Mapping pod) {
        String name =
                wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        return freeName(
                name.isEmpty() ? "scratch" : name,
                Stream.concat(
                        report.workload().volumes().stream().map(Volume::name),
                        pod.mapping("spec").mappings("volumes").stream().map(volume -> volume.text("name", ""))));
    }

    /** Whether the image that would make a copy for this container is known to have no shell. */
    boolean copyLacksShell(ContainerFiles files) {
        return copyImage == null ? files.image().lacksShell() : ShellessImages.contain(ImageName.parse(copyImage));
    }
}
