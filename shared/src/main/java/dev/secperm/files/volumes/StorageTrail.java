package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Inode;
import dev.secperm.knowledge.KnownDriver;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.FailedLookup;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a volume to its storage: claim, PersistentVolume, class and driver, as far as the snapshot goes. */
final class StorageTrail {
    private static final String GID_ANNOTATION = "pv.beta.kubernetes.io/gid";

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
                storage = template(
                        source,
                        volume.name() + "-" + workload.ref().name() + "-"
                                + workload.resource().firstOrdinal());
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
        Field<Long> fsGroup = workload.security().fsGroup();
        Inode root = handling.applyTo(storage.root(), fsGroup);
        Inode files = storage.files();
        if (files != null
                && workload.security().onRootMismatch()
                && handling.effect() == FsGroupHandling.Effect.APPLIED) {
            files = files.because(List.of(
                    Cause.derived("under OnRootMismatch the kubelet leaves the files alone if the root matches")));
        } else if (files != null) {
            files = handling.applyTo(files, fsGroup);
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
                        || Objects.toString(StorageClasses.namedBy(claim), "").isEmpty());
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
        Storage storage =
                StorageClasses.provisioned(BuiltInStorage.of(type, spec.mapping(type), readOnly), provisioner);
        if (List.of("iscsi", "fc").contains(type) && CsiStorage.labelsAtMount(spec.texts("accessModes"), snapshot)) {
            return storage.with(Backing.Trait.MOUNTED_WITH_LABEL);
        }
        return type.equals("local") && AlreadyMounted.reported(found.ref().name(), workload, snapshot)
                ? storage.withFsGroup(AlreadyMounted.FS_GROUP_SKIPPED)
                : storage;
    }

    private Storage csiVolume(Resource found) {
        Mapping spec = found.spec();
        Mapping csi = spec.mapping("csi");
        String driver = csi.requiredText("driver", found.ref().display()).value();
        String handle = csi.text("volumeHandle", "");
        // An access point's uid and gid are written only in the StorageClass that made it.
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

    private Storage storageClass(Mapping claim) {
        String name = StorageClasses.namedBy(claim);
        Query query = name == null ? Query.all(Kind.STORAGE_CLASS, "") : Query.one(Kind.STORAGE_CLASS, "", name);
        if (name != null && name.isEmpty()) {
            return unknownClass();
        }
        Resource found = name == null
                ? StorageClasses.defaultIn(snapshot)
                : snapshot.find(query).orNull();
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
        Storage directory = StorageClasses.plainDirectory(found, provisioner, claim, readOnly);
        return directory != null ? directory : csi(StorageClasses.csiVolume(found, provisioner, claim, readOnly));
    }

    private Storage csi(CsiVolume csi) {
        return new CsiStorage(csi, snapshot, unknowns)
                .storage(workload.security().fsGroup());
    }

    /** The trail ends at an object that is not known. If the cluster has it but would not show it, nothing is assumed. */
    private Storage lost(Query query, String what) {
        unknowns.add(FailedLookup.unknown(snapshot, query, what));
        if (snapshot.find(query) instanceof Lookup.Withheld) {
            return Storage.disk(FsGroupHandling.of(
                            FsGroupHandling.Effect.UNKNOWN,
                            Cause.derived(query.ref().display() + " could not be read")))
                    .formattedAs("");
        }
        return unknownClass();
    }

    private Storage unknownClass() {
        Condition assumption = Premise.STORAGE_HONOURS_FS_GROUP.of();
        return Storage.disk(
                        readOnly
                                ? BuiltInStorage.readOnly()
                                : new FsGroupHandling(
                                        FsGroupHandling.Effect.APPLIED,
                                        List.of(Cause.assumed(assumption.text() + ", as most disks do")),
                                        List.of(assumption),
                                        ""))
                .formattedAs("");
    }
}
