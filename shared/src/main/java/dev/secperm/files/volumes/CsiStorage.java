package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.knowledge.KnownDriver;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.FailedLookup;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kubelet's decision on whether a CSI volume gets the fsGroup pass. */
final class CsiStorage {
    private static final String DEFAULT_POLICY = "ReadWriteOnceWithFSType";
    private static final String ASK_ADMIN =
            "ask the storage admin to give the volume to this pod's uid or one of its groups";

    private final CsiVolume volume;
    private final Snapshot snapshot;
    private final @Nullable KnownDriver known;
    private final List<Unknown> unknowns;
    private final List<Cause> steps = new ArrayList<>();
    private final List<Condition> assumptions = new ArrayList<>();

    CsiStorage(CsiVolume volume, Snapshot snapshot, List<Unknown> unknowns) {
        this.volume = volume;
        this.snapshot = snapshot;
        this.known = KnownDriver.find(volume.driver());
        this.unknowns = unknowns;
    }

    Storage storage(@Nullable Field<Long> fsGroup) {
        Storage storage = byDriver(fsGroup);
        boolean nfs =
                volume.nfs() || (known != null && (known.remote() || (known.sharedRoot() != null && volume.shared())));
        return nfs
                ? storage.with(Backing.Trait.NFS)
                : storage.nature() != Backing.Nature.PROVIDED && mountsWithLabel()
                        ? storage.with(Backing.Trait.MOUNTED_WITH_LABEL)
                        : storage;
    }

    private Storage byDriver(@Nullable Field<Long> fsGroup) {
        if (AccessPoint.evident(volume)) {
            return AccessPoint.storage(volume);
        } else if (known != null
                && (known.habit() == KnownDriver.Habit.SMB || (known.smbMode() != null && !volume.nfs()))) {
            return SmbShare.storage(volume, fsGroup, known.smbMode());
        }
        Cause driverDecides = Cause.derived("driver " + volume.driver() + " decides modes and owners");
        if (known != null && known.habit() == KnownDriver.Habit.DELEGATED) {
            Cause why = Cause.assumed(
                    "driver " + volume.driver() + " takes fsGroup from the kubelet and applies it in its own way");
            return Storage.opaque(
                    Backing.Nature.PERSISTENT,
                    driverDecides,
                    FsGroupHandling.of(FsGroupHandling.Effect.DELEGATED, why));
        } else if (known != null && known.groupAttribute() != null) {
            return grouped(known, fsGroup);
        }
        return leftToKubelet(driverDecides);
    }

    private Storage leftToKubelet(Cause driverDecides) {
        FsGroupHandling handling = decide().after(steps, assumptions);
        if (volume.accessModes() == null) {
            return inline(Storage.opaque(Backing.Nature.PROVIDED, driverDecides, handling));
        }
        Storage share = Storage.opaque(Backing.Nature.PERSISTENT, driverDecides, handling);
        Integer sharedRoot = known == null || !volume.shared() ? null : known.sharedRoot();
        if (sharedRoot != null) {
            Condition assumption = Premise.PROVISIONED_MODE.of(volume.driver(), Mode.octal(sharedRoot));
            return share.withRoot(Inode.of(Stat.ofRoot(Stat.Type.DIRECTORY, sharedRoot), Cause.assumed(assumption))
                    .assuming(assumption));
        }
        return (known == null ? volume.shared() : known.remote()) ? share : formatted(Storage.disk(handling));
    }

    /** A known driver whose row has no fsType, such as CephFS, formats nothing. */
    private Storage formatted(Storage disk) {
        String stated = Objects.requireNonNullElse(volume.fsType(), "");
        String fsType = stated.isEmpty() && known != null ? known.fsType() : stated;
        return fsType == null ? disk : disk.formattedAs(fsType);
    }

    /** A driver that writes the files itself, and gives them to the group in its own attribute, or else to the fsGroup. */
    private Storage grouped(KnownDriver driver, @Nullable Field<Long> fsGroup) {
        String attribute = Objects.requireNonNull(driver.groupAttribute());
        boolean stated = volume.attribute(attribute).matches("[0-9]{1,10}");
        long gid = stated ? Long.parseLong(volume.attribute(attribute)) : fsGroup == null ? 0 : fsGroup.value();
        int fileMode = Objects.requireNonNull(driver.fileMode());
        Condition assumption = Premise.DRIVER_FILE_MODE.of(volume.driver(), Mode.octal(fileMode));
        Cause why = Cause.written(
                        assumption.text() + ", in the group that " + attribute + " or else fsGroup names", volume.at())
                .graded(Evidence.ASSUMED);
        return new Storage(
                Backing.Nature.PROVIDED,
                Inode.of(
                                Stat.ofRoot(Stat.Type.DIRECTORY, Objects.requireNonNull(driver.newRoot()))
                                        .withGid(gid),
                                why)
                        .assuming(assumption),
                Inode.of(Stat.ofRoot(Stat.Type.FILE, fileMode).withGid(gid), why)
                        .assuming(assumption),
                stated
                        ? FsGroupHandling.ignored(why, "set " + attribute + " to one of the process's groups")
                        : FsGroupHandling.of(FsGroupHandling.Effect.DELEGATED, why),
                null);
    }

    private boolean mountsWithLabel() {
        Resource driver =
                snapshot.find(Query.one(Kind.CSI_DRIVER, "", volume.driver())).orNull();
        return driver != null
                && driver.spec().isTrue("seLinuxMount")
                && labelsAtMount(Objects.requireNonNullElse(volume.accessModes(), List.of()), snapshot);
    }

    static boolean labelsAtMount(List<String> accessModes, Snapshot snapshot) {
        return snapshot.version().atLeast(37) || accessModes.equals(List.of("ReadWriteOncePod"));
    }

    private Storage inline(Storage storage) {
        Integer mode = known == null ? null : known.fileMode();
        if (mode == null) {
            return storage;
        }
        Condition assumption = Premise.DRIVER_FILE_MODE.of(volume.driver(), Mode.octal(mode));
        Inode files = Inode.of(Stat.ofRoot(Stat.Type.FILE, mode), Cause.assumed(assumption))
                .assuming(assumption);
        return new Storage(storage.nature(), storage.root(), files, storage.fsGroup(), storage.unknown());
    }

    private FsGroupHandling decide() {
        if (known == null) {
            assume(Premise.DRIVER_LEAVES_FS_GROUP.of(volume.driver()));
        }
        if (volume.readOnly()) {
            return volume.accessModes() == null
                    ? FsGroupHandling.ignored(
                            Cause.derived("the volume is read-only, so the kubelet skips the fsGroup pass"),
                            "set the modes through the driver's own options")
                    : BuiltInStorage.readOnly();
        }
        String policy = policy();
        if (policy == null) {
            return FsGroupHandling.of(
                    FsGroupHandling.Effect.UNKNOWN,
                    Cause.derived("CSIDriver " + volume.driver() + " could not be read"));
        }
        return switch (policy) {
            case "None" ->
                FsGroupHandling.ignored(
                        Cause.derived("under that policy the kubelet never applies fsGroup"), ASK_ADMIN);
            case "File" -> FsGroupHandling.ALWAYS;
            default -> byTypeAndAccessMode();
        };
    }

    private @Nullable String policy() {
        Query query = Query.one(Kind.CSI_DRIVER, "", volume.driver());
        Lookup lookup = snapshot.find(query);
        if (lookup instanceof Lookup.Found found) {
            Field<String> field = found.resource().spec().textField("fsGroupPolicy");
            String policy = field == null ? DEFAULT_POLICY : field.value();
            String text = "CSIDriver " + volume.driver() + " has " + (field == null ? "the default " : "")
                    + "fsGroupPolicy " + policy;
            steps.add(
                    Cause.written(text, field == null ? found.resource().body().at() : field.at())
                            .in(query.ref()));
            return policy;
        }
        if (lookup instanceof Lookup.Absent) {
            steps.add(Cause.derived(
                    "there is no CSIDriver " + volume.driver() + ", so fsGroupPolicy is " + DEFAULT_POLICY));
            return DEFAULT_POLICY;
        }
        unknowns.add(FailedLookup.unknown(snapshot, query, "its fsGroupPolicy"));
        if (lookup instanceof Lookup.Withheld) {
            return null;
        }
        String usual =
                known == null ? DEFAULT_POLICY : Objects.requireNonNullElse(known.fsGroupPolicy(), DEFAULT_POLICY);
        assume(Premise.USUAL_FS_GROUP_POLICY.of(volume.driver(), usual));
        return usual;
    }

    private FsGroupHandling byTypeAndAccessMode() {
        String fsType = volume.fsType();
        if (fsType == null) {
            fsType = known == null ? null : known.fsType();
            assume(("".equals(fsType) ? Premise.NO_FS_TYPE : Premise.HAS_FS_TYPE).of());
        }
        if ("".equals(fsType)) {
            String cure = known != null && known.remote()
                    ? ASK_ADMIN
                    : "ask the storage admin for a volume with an fsType (csi.storage.k8s.io/fstype in its StorageClass), "
                            + "or for fsGroupPolicy: File on CSIDriver " + volume.driver();
            return FsGroupHandling.ignored(at("that policy skips a volume that has no fsType, as this one"), cure);
        }
        List<String> modes = volume.accessModes();
        if (modes == null || modes.contains("ReadWriteOnce")) {
            return FsGroupHandling.ALWAYS;
        }
        if (modes.contains("ReadWriteOncePod")) {
            return snapshot.version().atLeast(32, 13)
                    ? FsGroupHandling.ALWAYS
                    : FsGroupHandling.ignored(
                            at("in Kubernetes " + snapshot.version() + " that policy skips ReadWriteOncePod volumes"),
                            "use access mode ReadWriteOnce, or Kubernetes 1.33 or later");
        }
        return FsGroupHandling.ignored(
                at("that policy skips a volume that is not ReadWriteOnce, as this one"),
                ASK_ADMIN + ", or for fsGroupPolicy: File on CSIDriver " + volume.driver());
    }

    private Cause at(String text) {
        return Cause.written(text, volume.at()).graded(Evidence.DERIVED);
    }

    private void assume(Condition assumption) {
        steps.add(Cause.assumed(assumption));
        assumptions.add(assumption);
    }
}
