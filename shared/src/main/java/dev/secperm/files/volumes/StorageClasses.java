package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.knowledge.KnownDriver;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Which StorageClass a claim gets, and what that class would provision for it. */
final class StorageClasses {
    private static final String DEFAULT_CLASS_ANNOTATION = "storageclass.kubernetes.io/is-default-class";
    private static final String BETA_DEFAULT_CLASS_ANNOTATION = "storageclass.beta.kubernetes.io/is-default-class";
    private static final String BETA_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

    private StorageClasses() {}

    /** Null if the claim asks for the default class. Kubernetes still reads the old annotation, and reads it first. */
    static @Nullable String namedBy(Mapping claim) {
        Mapping annotations = Pods.annotations(claim);
        if (annotations.has(BETA_CLASS_ANNOTATION)) {
            return annotations.name(BETA_CLASS_ANNOTATION, "");
        }
        Mapping spec = claim.mapping("spec");
        return spec.has("storageClassName") ? spec.name("storageClassName", "") : null;
    }

    /** Of several default classes the API server takes the newest. */
    static @Nullable Resource defaultIn(Snapshot snapshot) {
        return snapshot.list(Kind.STORAGE_CLASS, "").stream()
                .filter(candidate -> "true".equals(candidate.annotation(DEFAULT_CLASS_ANNOTATION))
                        || "true".equals(candidate.annotation(BETA_DEFAULT_CLASS_ANNOTATION)))
                .max(Comparator.comparing(candidate -> candidate.metadata().text("creationTimestamp", "")))
                .orElse(null);
    }

    /** Null unless the provisioner is known to make a directory on a node or on an NFS server. */
    static @Nullable Storage plainDirectory(
            Resource storageClass, String provisioner, Mapping claim, boolean readOnly) {
        KnownDriver known = KnownDriver.find(provisioner);
        if (known != null
                && (known.habit() == KnownDriver.Habit.HOSTPATH || known.habit() == KnownDriver.Habit.LOCAL)) {
            boolean local = known.habit() == KnownDriver.Habit.LOCAL
                    || Pods.annotations(claim)
                            .text(
                                    "volumeType",
                                    Pods.annotations(storageClass.body()).text("defaultVolumeType", ""))
                            .equalsIgnoreCase("local");
            return provisioned(BuiltInStorage.of(local ? "local" : "hostPath", Mapping.EMPTY, readOnly), provisioner);
        } else if (known != null && known.habit() == KnownDriver.Habit.NFS) {
            return provisioned(BuiltInStorage.nfs(null), provisioner);
        }
        return null;
    }

    static CsiVolume csiVolume(Resource storageClass, String provisioner, Mapping claim, boolean readOnly) {
        Mapping parameters = storageClass.body().mapping("parameters");
        String fsType =
                parameters.text("csi.storage.k8s.io/fstype", parameters.text("fsType", parameters.text("fstype", "")));
        return new CsiVolume(
                provisioner,
                fsType.isEmpty() ? null : fsType,
                claim.mapping("spec").texts("accessModes"),
                storageClass.body().texts("mountOptions"),
                parameters,
                "",
                readOnly,
                storageClass.body().at());
    }

    /** A provisioner of plain directories, such as local-path, gives each new one the mode that its table row has. */
    static Storage provisioned(Storage storage, String provisioner) {
        KnownDriver known = KnownDriver.find(provisioner);
        Integer mode = known == null || known.habit() == KnownDriver.Habit.CSI ? null : known.newRoot();
        if (known == null || mode == null) {
            return storage;
        }
        Condition assumption = Premise.PROVISIONED_MODE.of(provisioner, Mode.octal(mode));
        // An NFS server may squash the provisioner's root.
        Long owner = known.habit() == KnownDriver.Habit.NFS ? null : Long.valueOf(0);
        Stat stat = new Stat(Stat.Type.DIRECTORY, Mode.of(mode), owner, owner);
        return storage.withRoot(Inode.of(stat, Cause.assumed(assumption)).assuming(assumption));
    }
}
