package dev.secperm.files.volumes;

import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;

/** Sets up each volume of a pod by the rules for its type. */
public final class Volumes {
    private Volumes() {}

    public static VolumeState setUp(Volume volume, Workload workload, Snapshot snapshot) {
        return switch (volume.type()) {
            case "secret", "configMap", "downwardAPI", "projected" ->
                new ProjectedVolume(volume, workload, snapshot).setUp();
            case "emptyDir" -> EmptyDir.setUp(volume, workload.security().fsGroup(), snapshot.version());
            default -> new StorageTrail(volume, workload, snapshot).setUp();
        };
    }
}
