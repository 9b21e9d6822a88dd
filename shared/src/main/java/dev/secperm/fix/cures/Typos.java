package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.StartFailure;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Offers the one name that a missing one resembles. That is never safe: {@code ro-password} resembles {@code rw-password}. */
final class Typos {
    private Typos() {}

    static List<Edit> subPath(FixContext context) {
        FileEntry file = context.file();
        Pointer mount = context.mount(file);
        if (file == null || mount == null || !mount.mappingIn(context.pod()).has("subPath")) {
            return List.of();
        }
        String typed = String.valueOf(file.mount().subPath());
        Map<String, VolumeState.Entry> entries = file.mount().volume().entries();
        // A subPath names an item's path, and people often write its key.
        String meant = entries.entrySet().stream()
                .filter(entry -> entry.getValue().projection() != null
                        && typed.equals(entry.getValue().projection().key()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(NearMiss.among(entries.keySet(), typed));
        return meant == null
                ? List.of()
                : List.of(context.edit(
                        Edit.Method.OTHER_SOURCE,
                        "write subPath: " + meant,
                        mount.child("subPath").set(context.pod(), Nodes.of(meant)),
                        instead(meant, typed)));
    }

    static List<Edit> source(FixContext context) {
        Pointer volume = context.volume();
        if (volume == null) {
            return ofVariablesAndAccount(context);
        }
        Pointer source = volume.child(Volume.of(volume.mappingIn(context.pod())).type());
        List<Pointer> names = Modes.projections(context, source)
                .flatMap(projection ->
                        Stream.of("secretName", "name", "claimName").map(projection::child))
                .toList();
        List<Pointer> keys =
                Modes.items(context, source).map(item -> item.child("key")).toList();
        return context.report().files().volumes().stream()
                .filter(state -> state.name().equals(context.finding().place().volume()))
                .flatMap(state -> state.backing().missingSources().stream())
                .filter(missing -> missing.meant() != null)
                .flatMap(missing -> (missing.key() == null ? names : keys)
                        .stream()
                                .filter(path -> missing.written().value().equals(Nodes.scalar(path.in(context.pod()))))
                                .map(path -> context.edit(
                                        Edit.Method.OTHER_SOURCE,
                                        "write " + path.last() + ": " + missing.meant(),
                                        path.set(context.pod(), Nodes.of(missing.meant())),
                                        instead(
                                                String.valueOf(missing.meant()),
                                                missing.written().value()))))
                .toList();
    }

    private static String instead(String meant, String typed) {
        return "the container gets " + meant + " instead of " + typed + ", and the two may be different things";
    }

    private static List<Edit> ofVariablesAndAccount(FixContext context) {
        List<Pointer> fields = Stream.concat(
                        Stream.of(Pointer.of("spec", "serviceAccountName")),
                        Pods.containers(context.pod()).stream()
                                .flatMap(container -> Stream.concat(
                                        context.items(container.path().child("envFrom")),
                                        context.items(container.path().child("env"))
                                                .map(variable -> variable.child("valueFrom"))))
                                .flatMap(from -> Stream.of(
                                                "secretRef", "configMapRef", "secretKeyRef", "configMapKeyRef")
                                        .map(from::child))
                                .flatMap(reference -> Stream.of("name", "key").map(reference::child)))
                .toList();
        return context.report().files().startFailures().stream()
                .flatMap(failure ->
                        failure instanceof StartFailure.Missing missing ? Stream.of(missing.source()) : Stream.empty())
                .filter(missing -> missing.meant() != null
                        && Arrays.asList(missing.object(), missing.key())
                                .equals(context.finding().detail()))
                .limit(1)
                .map(missing -> {
                    Mapping pod = context.pod();
                    for (Pointer path : Lists.filter(
                            fields,
                            field -> field.last().equals(missing.written().name())
                                    && missing.written().value().equals(Nodes.scalar(field.in(context.pod())))
                                    && (missing.key() == null
                                            || missing.object()
                                                    .name()
                                                    .equals(Nodes.scalar(field.parent()
                                                            .child("name")
                                                            .in(context.pod())))))) {
                        pod = path.set(pod, Nodes.of(missing.meant()));
                    }
                    return context.edit(
                            Edit.Method.OTHER_SOURCE,
                            "write " + missing.written().name() + ": " + missing.meant(),
                            pod,
                            instead(
                                    String.valueOf(missing.meant()),
                                    missing.written().value()));
                })
                .toList();
    }
}
