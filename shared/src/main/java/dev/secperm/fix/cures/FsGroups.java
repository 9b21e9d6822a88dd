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

/** Adds, drops and tames fsGroup. */
final class FsGroups {
    private static final long ANY_GROUP = 1000;
    private static final Pointer CHANGE_POLICY = Pods.CONTEXT.child("fsGroupChangePolicy");

    private FsGroups() {}

    static List<Edit> add(Patient patient) {
        ContainerFiles files = patient.files();
        if (files == null || patient.report().files().fsGroup() != null) {
            return List.of();
        }
        long group = Stream.of(files.identity().gid(), files.identity().uid())
                .filter(id -> id != null && id > 0)
                .findFirst()
                .orElse(ANY_GROUP);
        return List.of(patient.edit(
                Edit.Method.ADD_FS_GROUP,
                "set fsGroup: " + group + " in the pod's securityContext",
                IdRules.FS_GROUP.set(patient.pod(), Nodes.of(group)),
                chown(patient)));
    }

    static List<Edit> drop(Patient patient) {
        Node fsGroup = IdRules.FS_GROUP.in(patient.pod());
        if (fsGroup == null || fsGroup.at() instanceof Attribution) {
            return List.of();
        }
        return List.of(patient.edit(
                Edit.Method.DROP_FS_GROUP,
                "remove fsGroup",
                CHANGE_POLICY.set(IdRules.FS_GROUP.set(patient.pod(), null), null),
                "the pod's processes are no longer in group " + Nodes.display(fsGroup)));
    }

    static List<Edit> onRootMismatch(Patient patient) {
        FileEntry file = patient.file();
        return file == null
                ? List.of()
                : List.of(patient.edit(
                        Edit.Method.CHANGE_POLICY,
                        "set fsGroupChangePolicy: OnRootMismatch in the pod's securityContext",
                        CHANGE_POLICY.set(patient.pod(), Nodes.of("OnRootMismatch")),
                        "if it has been opened already, run once: "
                                + ShellWords.line(List.of("chmod", "go=", file.path()))));
    }

    static List<Edit> withoutChangePolicy(Patient patient) {
        return List.of(patient.edit(
                Edit.Method.CORRECTION, "remove fsGroupChangePolicy", CHANGE_POLICY.set(patient.pod(), null)));
    }

    /** What a new fsGroup costs; empty if no lasting volume heeds it. */
    static String chown(Patient patient) {
        String volumes = patient.report().files().volumes().stream()
                .map(VolumeState::backing)
                .filter(backing -> backing.nature() == Backing.Nature.PERSISTENT
                        && backing.fsGroup().effect() != FsGroupHandling.Effect.IGNORED)
                .map(Backing::label)
                .collect(Collectors.joining(" and "));
        return volumes.isEmpty()
                ? ""
                : "every file on " + volumes + " gets a recursive chown and chmod when it is mounted";
    }
}
