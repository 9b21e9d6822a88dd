package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Mode;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.rules.NotExecutable;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.knowledge.Demand;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Corrects the mode of a secret, configMap, downwardAPI or projected volume. */
final class Modes {
    private static final int GROUP_AND_OWNER_READ = 0440;

    private Modes() {}

    /** Writes each mode of the volume that lacks its leading zero as it was meant. */
    static List<Edit> asMeant(FixContext context) {
        Pointer volume = context.volume();
        Pointer source = volume == null
                ? null
                : volume.child(Volume.of(volume.mappingIn(context.pod())).type());
        Mapping pod = context.pod();
        Set<String> written = new LinkedHashSet<>();
        for (Pointer path : source == null
                ? List.<Pointer>of()
                : Stream.concat(
                                Stream.of(source.child(source.last().equals("emptyDir") ? "mode" : "defaultMode")),
                                items(context, source).map(item -> item.child("mode")))
                        .toList()) {
            Field<Long> mode = path.parent().mappingIn(pod).number(path.last());
            Integer meant = mode == null ? null : DeclaredMode.meantAsOctal(mode);
            if (meant != null && meant != 0777) {
                pod = path.set(pod, Nodes.of(meant));
                written.add(path.last() + ": " + Mode.octal(meant) + " (in JSON, " + meant + ")");
            }
        }
        return List.of(context.edit(Edit.Method.CORRECTION, "write " + Lists.inWords(List.copyOf(written)), pod));
    }

    /** Proposes modes for the finding's file: on its own item where the volume lists several, else for the whole volume. */
    static List<Edit> forFile(FixContext context) {
        Pointer source = source(context);
        FileEntry file = context.file();
        if (source == null || file == null) {
            return List.of();
        }
        Mapping pod = context.pod();
        VolumeState volume = file.mount().volume();
        String name = Objects.toString(file.mount().inVolume(file.path()));
        Pointer item = projections(context, source)
                .map(projection -> context.item(
                        projection.child("items"),
                        node -> UnixPaths.relative(node.text("path", "")).equals(name)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        boolean ownMode = item != null && item.mappingIn(pod).has("mode");
        List<Edit> edits = new ArrayList<>();
        for (int mode : candidates(context, file)) {
            String forItem = "set mode: " + Mode.octal(mode) + " on " + name + " in volume " + volume.name();
            if (item != null
                    && (ownMode
                            || (volume.entries().size() > 1 && context.finding().type() == ProgramRefuses.TYPE))) {
                edits.add(context.edit(
                        Edit.Method.MODE, forItem, item.child("mode").set(pod, Nodes.of(mode))));
            }
            if (!ownMode) {
                edits.add(context.edit(
                        Edit.Method.MODE,
                        "set defaultMode: " + Mode.octal(mode) + " on volume " + volume.name(),
                        source.child("defaultMode").set(pod, Nodes.of(mode))));
            }
            if (item == null
                    && volume.unnamed() == null
                    && volume.entries().size() > 1
                    && !source.last().equals("projected")) {
                List<Mapping> listed = volume.entries().keySet().stream()
                        .map(key -> Nodes.mapping("key", key, "path", key, "mode", key.equals(name) ? mode : null))
                        .toList();
                edits.add(context.edit(
                        Edit.Method.LISTED_ITEMS,
                        forItem + ", listing its keys as items",
                        source.child("items").set(pod, Nodes.of(listed)),
                        "a key that is added to " + volume.backing().label() + " later must be listed too"));
            }
        }
        return edits;
    }

    /**
     * The modes to try, the tightest first. Under an fsGroup, only modes that it leaves unchanged are tried. A secret
     * is not made readable by everyone unless the program demands that. A script that gains its x bit keeps its read
     * bits, since a program may have workers of another user.
     */
    private static List<Integer> candidates(FixContext context, FileEntry file) {
        VolumeState volume = file.mount().volume();
        boolean script = context.finding().type() == NotExecutable.TYPE;
        boolean secret = volume.volume().type().equals("secret")
                || volume.volume().type().equals("projected");
        int readers = file.stat().mode().bits() & 0444;
        boolean runnable = script || sharedWithScripts(context, file);
        return Stream.concat(
                        script ? Stream.of() : Stream.of(0400, 0440, 0600, 0444),
                        runnable ? Stream.of(0500, 0550, 0555) : Stream.of())
                .filter(mode -> context.report().files().fsGroup() == null
                        || (mode & GROUP_AND_OWNER_READ) == GROUP_AND_OWNER_READ)
                .filter(mode -> !script || (mode & readers) == readers)
                .filter(mode -> script || !secret || (mode & 07 & ~(readers | required(context, file))) == 0)
                .toList();
    }

    /** Other files that share the mode may be scripts. An x bit that nobody meant is no sign of that, unless one is seen to run. */
    private static boolean sharedWithScripts(FixContext context, FileEntry file) {
        return file.stat().mode().hasAny(0111) == Truth.YES
                && (!file.executableByMistake()
                        || Lists.any(
                                context.report().files().containers(),
                                container -> Lists.any(
                                        container.uses(),
                                        use -> use.need() == FileUse.Need.EXECUTE
                                                && Objects.equals(
                                                        container.fileOf(use).volume(), file.volume()))));
    }

    /** The bits that a program insists on, as sshd does for public keys. */
    private static int required(FixContext context, FileEntry file) {
        return Objects.requireNonNull(context.files()).uses().stream()
                .filter(use -> use.path().equals(file.path()))
                .map(FileUse::check)
                .filter(Objects::nonNull)
                .flatMap(check -> check.rule().accepts().stream())
                .mapToInt(Demand::requires)
                .reduce(0, (a, b) -> a | b);
    }

    private static @Nullable Pointer source(FixContext context) {
        Pointer path = context.volume();
        Volume volume = path == null ? null : Volume.of(path.mappingIn(context.pod()));
        return path != null && volume != null && DeclaredMode.takenBy(volume) ? path.child(volume.type()) : null;
    }

    /** The volume's source and, in a projected volume, each of its sources. */
    static Stream<Pointer> projections(FixContext context, Pointer source) {
        return Stream.concat(
                Stream.of(source),
                context.items(source.child("sources"))
                        .flatMap(entry ->
                                Stream.of("secret", "configMap", "downwardAPI").map(entry::child)));
    }

    static Stream<Pointer> items(FixContext context, Pointer source) {
        return projections(context, source).flatMap(projection -> context.items(projection.child("items")));
    }
}
