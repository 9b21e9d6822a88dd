package dev.secperm.fix.cures;

import dev.secperm.admission.request.IdRules;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds or removes fsGroup and fsGroupChangePolicy. */
final class FsGroups {
    private static final long ANY_GROUP = 1000;
    private static final Pointer CHANGE_POLICY = Pods.CONTEXT.child("fsGroupChangePolicy");

    private FsGroups() {}

    static List<Edit> add(FixContext context) {
        ContainerFiles files = context.files();
        if (files == null || context.report().files().fsGroup() != null) {
            return List.of();
        }
        long group = groupFor(files);
        return List.of(context.edit(
                Edit.Method.ADD_FS_GROUP,
                "set fsGroup: " + group + " in the pod's securityContext",
                IdRules.FS_GROUP.set(context.pod(), Nodes.of(group)),
                chown(context)));
    }

    static List<Edit> drop(FixContext context) {
        Node fsGroup = IdRules.FS_GROUP.in(context.pod());
        if (fsGroup == null || fsGroup.at() instanceof Attribution) {
            return List.of();
        }
        return List.of(context.edit(
                Edit.Method.DROP_FS_GROUP,
                "remove fsGroup",
                CHANGE_POLICY.set(IdRules.FS_GROUP.set(context.pod(), null), null),
                "the pod's processes are no longer in group " + Nodes.display(fsGroup)));
    }

    static List<Edit> onRootMismatch(FixContext context) {
        FileEntry file = context.file();
        return file == null
                ? List.of()
                : List.of(context.edit(
                        Edit.Method.CHANGE_POLICY,
                        "set fsGroupChangePolicy: OnRootMismatch in the pod's securityContext",
                        CHANGE_POLICY.set(context.pod(), Nodes.of("OnRootMismatch")),
                        "if an earlier mount has already widened its mode, run once: "
                                + ShellWords.line(List.of("chmod", "go=", file.path()))));
    }

    static List<Edit> withoutChangePolicy(FixContext context) {
        return List.of(context.edit(
                Edit.Method.CORRECTION, "remove fsGroupChangePolicy", CHANGE_POLICY.set(context.pod(), null)));
    }

    /** What a new fsGroup costs; empty if no lasting volume heeds it. */
    static String chown(FixContext context) {
        String volumes = context.report().files().volumes().stream()
                .map(VolumeState::backing)
                .filter(backing -> backing.nature() == Backing.Nature.PERSISTENT
                        && backing.fsGroup().effect() != FsGroupHandling.Effect.IGNORED)
                .map(Backing::label)
                .collect(Collectors.joining(" and "));
        return volumes.isEmpty()
                ? ""
                : "every file on " + volumes + " gets a recursive chown and chmod when it is mounted";
    }

    static long groupFor(ContainerFiles files) {
        return Stream.of(files.identity().gid(), files.identity().uid())
                .filter(id -> id != null && id > 0)
                .findFirst()
                .orElse(ANY_GROUP);
    }
}
