package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.Objects;

/** The kubelet skips the fsGroup pass on a local volume that another pod has mounted. Only an event shows that. */
final class AlreadyMounted {
    static final FsGroupHandling FS_GROUP_SKIPPED = FsGroupHandling.ignored(
            Cause.of(
                    "an event says that another pod had this local volume mounted, so the kubelet left it as it was",
                    Evidence.OBSERVED),
            "stop every pod that mounts this claim, and only then start this one");

    private AlreadyMounted() {}

    /** Listing events costs a request, so they are read only if a container is not ready. */
    static boolean reported(String persistentVolume, Workload workload, Snapshot snapshot) {
        return workload.stored()
                && workload.security().fsGroup() != null
                && Lists.any(
                        workload.containers(),
                        container -> !workload.statusOf(container).isTrue("ready"))
                && snapshot.list(Kind.EVENT, workload.namespace()).stream()
                        .anyMatch(event -> "AlreadyMountedVolume"
                                        .equals(event.body().text("reason"))
                                && event.body().text("message", "").contains(" volume " + persistentVolume + " ")
                                && Objects.equals(
                                        event.body().mapping("involvedObject").text("uid"),
                                        workload.resource().metadata().text("uid")));
    }
}
