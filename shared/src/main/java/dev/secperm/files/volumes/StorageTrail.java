package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.knowledge.KnownDriver;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a volume to its storage: claim, PersistentVolume, class and driver, as far as the snapshot goes. */
final class StorageTrail {
    private static final String GID_ANNOTATION = "pv.beta.kubernetes.io/gid";
    private static final String DEFAULT_CLASS_ANNOTATION = "storageclass.kubernetes.io/is-default-class";

    private static final FsGroupHandling SKIPPED_AS_MOUNTED = FsGroupHandling.ignored(
            Cause.of(
                    "an event says that another pod had this local volume mounted, so the kubelet left it as it was",
                    Evidence.OBSERVED),
            "stop every pod that mounts this claim, and only then start this one");

    private final Volume volume;
    private final Workload workload;
    private final Snapshot snapshot;
    private final List<Cause> steps = new ArrayList<>();
    private final List<MissingSource> missingSources = new ArrayList<>();
    private final List<Unknown> unknowns = new ArrayList<>();
    private final boolean readOnly;
    private @Nullable Field<Long> addedGroup;

    StorageTrail(Volume volume, Workload workload, Snapshot snapshot) {
        this.volume = volume;
        this.workload = workload;
        this.snapshot = snapshot;
        this.readOnly = volume.type().equals("image") || volume.source().isTrue("readOnly");
    }

    VolumeState setUp() {
        Mapping source = volume.source();
        String label = volume.type() + " volume " + volume.name();
        Storage storage;
        switch (volume.type()) {
            case "persistentVolumeClaim" -> {
                Field<String> name = source.requiredText("claimName", "volume " + volume.name());
                label = "claim " + name.value();
                storage = namedClaim(name);
            }
            case Volume.CLAIM_TEMPLATE -> {
                label = "claim " + volume.name();
                storage = template(source, volume.name() + "-" + workload.ref().name() + "-0");
            }
            case "ephemeral" ->
                storage = template(
                        source.mapping("volumeClaimTemplate"), workload.ref().name() + "-" + volume.name());
            case "csi" ->
                storage = csi(new CsiVolume(
                        source.requiredText("driver", "volume " + volume.name()).value(),
                        source.text("fsType", ""),
                        null,
                        List.of(),
                        source.mapping("volumeAttributes"),
                        "",
                        readOnly,
                        source.at()));
            case "hostPath" -> {
                label = "hostPath "
                        + source.requiredText("path", "volume " + volume.name()).value();
                storage = BuiltInStorage.hostPath(source);
            }
            default -> storage = BuiltInStorage.of(volume.type(), source, readOnly);
        }
        return mounted(storage, label);
    }

    private VolumeState mounted(Storage storage, String label) {
        FsGroupHandling handling = storage.fsGroup().after(steps, List.of());
        Inode root = afterPass(storage.root(), handling);
        Inode files = storage.files();
        if (files != null
                && workload.security().onRootMismatch()
                && handling.effect() == FsGroupHandling.Effect.APPLIED) {
            files = files.because(List.of(
                    Cause.derived("under OnRootMismatch the kubelet leaves the files alone if the root matches")));
        } else if (files != null) {
            files = afterPass(files, handling);
        }
        if (storage.unknown() != null) {
            String observe = workload.stored() ? "--observe" : "--observe, once the pod runs";
            unknowns.add(new Unknown(workload.ref(), "the " + storage.unknown() + " in " + label, observe));
        }
        Backing.Nature nature = volume.type().equals("ephemeral") && storage.nature() == Backing.Nature.PERSISTENT
                ? Backing.Nature.PROVIDED
                : storage.nature();
        return VolumeState.of(
                volume,
                new Backing(nature, label, readOnly, handling, addedGroup, missingSources, unknowns, storage.traits()),
                root,
                files);
    }

    private Inode afterPass(Inode inode, FsGroupHandling handling) {
        Field<Long> fsGroup = workload.security().fsGroup();
        if (fsGroup == null) {
            return inode;
        }
        return switch (handling.effect()) {
            case APPLIED ->
                FsGroupPass.WRITABLE
                        .over("a writable volume")
                        .apply(inode.because(handling.because()), fsGroup)
                        .assuming(handling.conditions());
            case IGNORED -> inode.because(Lists.join(List.of(FsGroupPass.asked(fsGroup)), handling.because()));
            case UNKNOWN ->
                inode.obscure(
                        stat -> Stat.unknown(stat.type()),
                        handling.because().get(handling.because().size() - 1));
            case DELEGATED -> inode;
        };
    }

    private Storage namedClaim(Field<String> name) {
        Query query = Query.one(Kind.CLAIM, workload.namespace(), name.value());
        Resource claim = snapshot.find(query).orNull();
        if (claim != null) {
            return claim(claim.body(), name.value());
        }
        MissingSource absence = MissingSource.ofObject(snapshot, query, name);
        if (absence != null) {
            missingSources.add(absence);
        }
        return lost(query, "its storage");
    }

    /** A claim that has already been made from the template knows more than the template does. */
    private Storage template(Mapping template, String claimName) {
        Resource made = snapshot.find(Query.one(Kind.CLAIM, workload.namespace(), claimName))
                .orNull();
        return claim(made == null ? template : made.body(), claimName);
    }

    private Storage claim(Mapping claim, String name) {
        Mapping spec = claim.mapping("spec");
        String bound = spec.text("volumeName", "");
        Query query = Query.one(Kind.PERSISTENT_VOLUME, "", bound);
        Resource found = bound.isEmpty()
                ? snapshot.reservedFor(workload.namespace(), name)
                : snapshot.find(query).orNull();
        if (found != null) {
            steps.add(Cause.written(
                            "the claim is bound to PersistentVolume "
                                    + found.ref().name(),
                            found.body().at())
                    .in(found.ref()));
            return persistentVolume(found);
        }
        boolean onlyVolumeTells = !bound.isEmpty()
                && (snapshot.find(query) instanceof Lookup.Withheld
                        || spec.text("storageClassName", "").isEmpty());
        return onlyVolumeTells ? lost(query, "its type of storage") : storageClass(claim);
    }

    private Storage persistentVolume(Resource found) {
        Mapping spec = found.spec();
        Field<String> gid = found.metadata().mapping("annotations").textField(GID_ANNOTATION);
        if (gid != null && gid.value().matches("[0-9]{1,10}")) {
            addedGroup = new Field<>(GID_ANNOTATION, Long.valueOf(gid.value()), gid.value(), gid.at());
        }
        if (spec.has("csi")) {
            return csiVolume(found);
        }
        String type = spec.fields().keySet().stream()
                .filter(field -> field.equals("local") || Volume.TYPES.contains(field))
                .findFirst()
                .orElseThrow(() -> new BadInputException(spec.at(), found.ref().display() + " has no volume source"));
        String provisioner = Objects.requireNonNullElse(found.annotation("pv.kubernetes.io/provisioned-by"), "");
        Storage storage = provisioned(BuiltInStorage.of(type, spec.mapping(type), readOnly), provisioner);
        if (List.of("iscsi", "fc").contains(type) && CsiStorage.labelsAtMount(spec.texts("accessModes"), snapshot)) {
            return storage.with(Backing.Trait.MOUNTED_WITH_LABEL);
        }
        return type.equals("local") && alreadyMounted(found.ref().name())
                ? storage.withFsGroup(SKIPPED_AS_MOUNTED)
                : storage;
    }

    private Storage csiVolume(Resource found) {
        Mapping spec = found.spec();
        Mapping csi = spec.mapping("csi");
        String driver = csi.requiredText("driver", found.ref().display()).value();
        String handle = csi.text("volumeHandle", "");
        // Only its class tells the ids of an access point.
        Resource madeBy =
                handle.contains(":fsap-") && !spec.text("storageClassName", "").isEmpty()
                        ? snapshot.find(Query.one(Kind.STORAGE_CLASS, "", spec.text("storageClassName", "")))
                                .orNull()
                        : null;
        if (csi.isTrue("readOnly") && !readOnly && KnownDriver.find(driver) == null) {
            unknowns.add(new Unknown(
                    found.ref(),
                    "whether driver " + driver + " honours its csi.readOnly, which the kubelet ignores",
                    "readOnly: true in the pod's own volume"));
        }
        return csi(new CsiVolume(
                driver,
                csi.text("fsType", ""),
                spec.texts("accessModes"),
                spec.texts("mountOptions"),
                madeBy == null ? csi.mapping("volumeAttributes") : madeBy.body().mapping("parameters"),
                handle,
                readOnly,
                csi.at()));
    }

    /** Only an event tells. It is looked for only where a container is not ready, since that costs a request. */
    private boolean alreadyMounted(String persistentVolume) {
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

    private Storage storageClass(Mapping claim) {
        Mapping claimSpec = claim.mapping("spec");
        String name = claimSpec.has("storageClassName") ? claimSpec.name("storageClassName", "") : null;
        Query query = name == null ? Query.all(Kind.STORAGE_CLASS, "") : Query.one(Kind.STORAGE_CLASS, "", name);
        if (name != null && name.isEmpty()) {
            return unknownClass();
        }
        Resource found = name == null ? defaultClass() : snapshot.find(query).orNull();
        if (found == null) {
            return name == null && snapshot.find(query) instanceof Lookup.Absent
                    ? unknownClass()
                    : lost(query, name == null ? "the default class" : "its driver");
        }
        return provisionedBy(found, claim);
    }

    private Storage provisionedBy(Resource found, Mapping claim) {
        String provisioner =
                found.body().requiredText("provisioner", found.ref().display()).value();
        steps.add(Cause.written(
                        "StorageClass " + found.ref().name() + " uses " + provisioner,
                        found.body().at())
                .in(found.ref()));
        if (provisioner.equals("kubernetes.io/no-provisioner")) {
            return unknownClass();
        }
        KnownDriver known = KnownDriver.find(provisioner);
        if (known != null
                && (known.habit() == KnownDriver.Habit.HOSTPATH || known.habit() == KnownDriver.Habit.LOCAL)) {
            boolean local = known.habit() == KnownDriver.Habit.LOCAL
                    || Pods.annotations(claim)
                            .text("volumeType", Pods.annotations(found.body()).text("defaultVolumeType", ""))
                            .equalsIgnoreCase("local");
            return provisioned(BuiltInStorage.of(local ? "local" : "hostPath", Mapping.EMPTY, readOnly), provisioner);
        } else if (known != null && known.habit() == KnownDriver.Habit.NFS) {
            return provisioned(BuiltInStorage.nfs(null), provisioner);
        }
        Mapping parameters = found.body().mapping("parameters");
        String fsType =
                parameters.text("csi.storage.k8s.io/fstype", parameters.text("fsType", parameters.text("fstype", "")));
        return csi(new CsiVolume(
                provisioner,
                fsType.isEmpty() ? null : fsType,
                claim.mapping("spec").texts("accessModes"),
                found.body().texts("mountOptions"),
                parameters,
                "",
                readOnly,
                found.body().at()));
    }

    /** Of several default classes the API server takes the newest. */
    private @Nullable Resource defaultClass() {
        return snapshot.list(Kind.STORAGE_CLASS, "").stream()
                .filter(candidate -> "true".equals(candidate.annotation(DEFAULT_CLASS_ANNOTATION)))
                .max(Comparator.comparing(candidate -> candidate.metadata().text("creationTimestamp", "")))
                .orElse(null);
    }

    /** Provisioners of plain directories make each one open to all. */
    private static Storage provisioned(Storage storage, String provisioner) {
        KnownDriver known = KnownDriver.find(provisioner);
        Integer mode = known == null || known.habit() == KnownDriver.Habit.CSI ? null : known.newRoot();
        if (known == null || mode == null) {
            return storage;
        }
        Condition habit = Premise.PROVISIONED_MODE.of(provisioner, Mode.octal(mode));
        // An NFS server may squash the provisioner's root.
        Long owner = known.habit() == KnownDriver.Habit.NFS ? null : Long.valueOf(0);
        Stat stat = new Stat(Stat.Type.DIRECTORY, Mode.of(mode), owner, owner);
        return storage.withRoot(Inode.of(stat, Cause.assumed(habit)).assuming(List.of(habit)));
    }

    private Storage csi(CsiVolume csi) {
        return new CsiStorage(csi, snapshot, unknowns)
                .storage(workload.security().fsGroup());
    }

    /** The trail ends at an object that is not known. If the cluster has it but would not show it, nothing is assumed. */
    private Storage lost(Query query, String what) {
        unknowns.add(snapshot.unknown(query, what));
        if (snapshot.find(query) instanceof Lookup.Withheld) {
            return Storage.disk(FsGroupHandling.of(
                    FsGroupHandling.Effect.UNKNOWN, Cause.derived(query.ref().display() + " could not be read")));
        }
        return unknownClass();
    }

    private Storage unknownClass() {
        Condition habit = Premise.STORAGE_HONOURS_FS_GROUP.of();
        return Storage.disk(
                readOnly
                        ? BuiltInStorage.readOnly()
                        : new FsGroupHandling(
                                FsGroupHandling.Effect.APPLIED,
                                List.of(Cause.assumed(habit.text() + ", as most disks do")),
                                List.of(habit),
                                ""));
    }
}
