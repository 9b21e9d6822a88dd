package dev.secperm.fix.cures;

import dev.secperm.finding.rules.FieldPlace;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves a field to where it takes effect. Each possible place is proposed, and the trial of the edits picks the right
 * one.
 */
final class StrayFields {
    private static final List<String> NAMES = Stream.of(FieldPlace.values())
            .flatMap(place -> place.proper().stream())
            .distinct()
            .toList();

    private StrayFields() {}

    static List<Edit> move(FixContext context) {
        Pointer from =
                locate(context.body(), Pointer.ROOT, context.finding().place().source());
        Node value = from == null ? null : from.in(context.body());
        if (from == null || value == null) {
            return List.of();
        }
        String name =
                NAMES.stream().filter(from.last()::equalsIgnoreCase).findFirst().orElse(from.last());
        String risk = name.equals("fsGroup") ? FsGroups.chown(context) : "";
        List<Edit> edits = new ArrayList<>();
        for (List<Pointer> homes : homes(context, from, name)) {
            Mapping body = from.set(context.body(), null);
            boolean free = !homes.isEmpty() && !name.equals("privileged");
            for (Pointer home : homes) {
                free &= home.in(body) == null || Nodes.same(home.in(body), value);
                body = home.set(body, value);
            }
            if (free
                    && !(name.equals("capabilities")
                            && value instanceof Mapping capabilities
                            && capabilities.has("add"))
                    && !"runAsUser 0".equals(name + " " + Nodes.display(value))) {
                edits.add(context.editObject(Edit.Method.CORRECTION, title(context, from, homes), body, risk));
            }
        }
        return edits;
    }

    private static List<List<Pointer>> homes(FixContext context, Pointer from, String name) {
        Pointer template = context.template();
        Pointer holder = from.parent();
        if (!name.equals(from.last())) {
            return List.of(
                    List.of(holder.child(name)),
                    FieldPlace.POD_CONTEXT.proper().contains(name)
                            ? List.of(template.resolve(Pods.CONTEXT).child(name))
                            : List.of());
        } else if (name.equals("securityContext") || name.equals("volumes")) {
            return List.of(List.of(template.child("spec").child(name)));
        } else if (FieldPlace.CONTAINER_CONTEXT.proper().contains(name)
                && !holder.last().equals("securityContext")) {
            return List.of(List.of(holder.child("securityContext").child(name)), eachContainer(context, name));
        } else if (FieldPlace.POD_CONTEXT.proper().contains(name)) {
            return List.of(List.of(template.resolve(Pods.CONTEXT).child(name)));
        } else if (FieldPlace.CONTAINER_CONTEXT.proper().contains(name)) {
            return List.of(eachContainer(context, name));
        }
        return inVolume(context, from, name);
    }

    private static List<List<Pointer>> inVolume(FixContext context, Pointer from, String name) {
        Pointer template = context.template();
        int depth = template.steps().size() + 3;
        boolean onMount = from.steps().contains("volumeMounts");
        String volumeName = (onMount || from.steps().size() <= depth
                        ? from.parent()
                        : new Pointer(from.steps().subList(0, depth)))
                .mappingIn(context.body())
                .text("name", "");
        Pointer volume = context.volume(volumeName);
        if (volume == null) {
            return List.of();
        } else if (name.equals("subPath") || name.equals("readOnly")) {
            return List.of(Pods.containers(context.pod()).stream()
                    .flatMap(container -> context.items(container.path().child("volumeMounts")))
                    .filter(mount ->
                            volumeName.equals(mount.mappingIn(context.pod()).text("name")))
                    .map(mount -> template.resolve(mount).child(name))
                    .toList());
        } else if (name.equals("defaultMode") && from.parent().parent().last().equals("items")) {
            return List.of(List.of(from.parent().child("mode")));
        }
        return List.of(List.of(template.resolve(volume)
                .child(Volume.of(volume.mappingIn(context.pod())).type())
                .child(name.equals("mode") ? "defaultMode" : name)));
    }

    private static List<Pointer> eachContainer(FixContext context, String name) {
        return Pods.containers(context.pod()).stream()
                .filter(container -> !container.context().has(name))
                .map(container -> context.template().resolve(container.field(name)))
                .toList();
    }

    private static String title(FixContext context, Pointer from, List<Pointer> homes) {
        Pointer home = homes.get(0);
        if (home.parent().equals(from.parent())) {
            return "write " + home.last() + " instead of " + from.last();
        } else if (home.parent().equals(context.template().resolve(Pods.CONTEXT))) {
            return "move " + from.last() + " to the pod's securityContext";
        }
        return "move " + from.last() + " to "
                + homes.stream().map(path -> path.display(context.body())).collect(Collectors.joining(" and "));
    }

    /** Only a file can hold a stray field, since an API server drops it, so there is always a position to go by. */
    private static @Nullable Pointer locate(Node node, Pointer path, @Nullable Provenance at) {
        if (at != null && node.at() == at) {
            return path;
        }
        Stream<String> steps = node instanceof Mapping mapping
                ? mapping.fields().keySet().stream().filter(mapping::has)
                : node instanceof Node.Sequence list
                        ? IntStream.range(0, list.items().size()).mapToObj(Integer::toString)
                        : Stream.of();
        return steps.map(step -> locate(Objects.requireNonNull(Pointer.of(step).in(node)), path.child(step), at))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
