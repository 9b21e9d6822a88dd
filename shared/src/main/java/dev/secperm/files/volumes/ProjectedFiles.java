package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Container;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The mode and owner that the kubelet gives to what it writes into a projected volume of any of the four types. */
final class ProjectedFiles {
    private static final int TOKEN_MODE = 0600;
    private static final Inode DEFAULT_FILE = Inode.of(
            Stat.ofRoot(Stat.Type.FILE, 0644), Cause.derived("no mode is set, so the file is 0644, owned by root"));
    private static final Inode DIRECTORY = Inode.of(
            Stat.ofRoot(Stat.Type.DIRECTORY, 0755),
            Cause.derived("the kubelet makes the directories of an item's path 0755, owned by root"));
    private static final Map<String, Type> TYPES = Map.of(
            "secret", Type.of("a secret volume", 01777),
            "configMap", Type.of("a configMap volume", 0777),
            "downwardAPI", Type.of("a downwardAPI volume", 01777),
            "projected", Type.of("a projected volume", 01777));

    /** What all volumes of one type share. */
    private record Type(Inode root, FsGroupPass.Walk walk) {
        static Type of(String name, int rootMode) {
            Cause cause =
                    Cause.derived("the root of " + name + " is always " + Mode.octal(rootMode) + ", owned by root");
            return new Type(
                    Inode.of(Stat.ofRoot(Stat.Type.DIRECTORY, rootMode), cause), FsGroupPass.READ_ONLY.over(name));
        }
    }

    private final Volume volume;
    private final Workload workload;
    private final KubernetesVersion version;
    private final @Nullable Field<Long> fsGroup;
    private final Type type;
    // Most files of a volume are alike, and a ConfigMap may have thousands.
    private @Nullable Inode usualFile;

    ProjectedFiles(Volume volume, Workload workload, KubernetesVersion version) {
        this.volume = volume;
        this.workload = workload;
        this.version = version;
        this.fsGroup = workload.security().fsGroup();
        this.type = Objects.requireNonNull(TYPES.get(volume.type()));
    }

    Inode root() {
        return pass(type.root());
    }

    VolumeState.Entry directory() {
        return new VolumeState.Entry(pass(DIRECTORY), null);
    }

    /** The data is a ConfigMap's; it is empty for any other source. */
    VolumeState.Entry file(Mapping item, @Nullable String key, Mapping data) {
        Field<Long> declared =
                item.has("mode") ? item.number("mode") : volume.source().number("defaultMode");
        boolean usual = !item.has("mode") && !item.has("user");
        Inode inode = usual && usualFile != null ? usualFile : pass(ownedAsAsked(written(declared), item));
        if (usual) {
            usualFile = inode;
        }
        return new VolumeState.Entry(
                inode,
                new Projection(
                        declared,
                        false,
                        key,
                        key == null ? null : data.textField(key),
                        key != null && data.fields().get(key) instanceof Node.Null,
                        askedUser(item) != null));
    }

    VolumeState.Entry token(Mapping source) {
        Long fsUser = fsUser();
        if (fsUser == null && fsGroup == null && askedUser(source) == null) {
            Field<Long> declared = volume.source().number("defaultMode");
            return new VolumeState.Entry(written(declared), new Projection(declared, true, null, null, false, false));
        }
        String why = fsUser == null
                ? "the kubelet ignores defaultMode for a token in this pod, and writes it as 0600"
                : "every container runs as " + (Stat.known(fsUser) == null ? "one uid" : "uid " + fsUser)
                        + ", so the kubelet gives that user the token, as 0600";
        Inode inode = Inode.of(
                Stat.ofRoot(Stat.Type.FILE, TOKEN_MODE).withUid(fsUser == null ? 0 : fsUser), Cause.derived(why));
        return new VolumeState.Entry(
                pass(ownedAsAsked(inode, source)),
                new Projection(null, true, null, null, false, askedUser(source) != null));
    }

    private Inode written(@Nullable Field<Long> declared) {
        if (declared == null) {
            return DEFAULT_FILE;
        }
        if (!DeclaredMode.valid(declared)) {
            return Inode.of(
                    Stat.ofRoot(Stat.Type.FILE, 0).withMode(Mode.UNKNOWN),
                    Cause.written(declared.known() ? "the mode is not valid" : "the mode is a placeholder", declared));
        }
        String octal = Mode.octal(declared.value());
        String text = DeclaredMode.meantAsOctal(declared) == null
                ? "you asked for " + octal
                : declared.value() + " has no leading 0, so it is decimal and means " + octal;
        return Inode.of(Stat.ofRoot(Stat.Type.FILE, declared.value().intValue()), Cause.written(text, declared));
    }

    private Inode ownedAsAsked(Inode inode, Mapping item) {
        Field<Long> user = askedUser(item);
        if (user == null) {
            return inode;
        }
        return inode.change(
                        stat -> stat.withUid(user.value()), Cause.written("you asked for owner " + user.value(), user))
                .assuming(Premise.GATE_ON.unless(workload.stored(), "AtomicWriteVolumeUserFields"));
    }

    private @Nullable Field<Long> askedUser(Mapping item) {
        if (!version.atLeast(37)) {
            return null;
        }
        return item.has("user") ? item.number("user") : volume.source().number("defaultUser");
    }

    /** The uid that all containers share by {@code runAsUser}; an image's own user does not count. */
    private @Nullable Long fsUser() {
        Long shared = null;
        for (Container container : workload.containers()) {
            if (container.role() == Container.Role.EPHEMERAL && !version.atLeast(31, 14)) {
                continue;
            }
            Field<Long> uid = container.runAsUser(workload.security());
            if (uid == null || (shared != null && !shared.equals(uid.value()))) {
                return null;
            }
            shared = uid.value();
        }
        return shared;
    }

    private Inode pass(Inode inode) {
        return type.walk().apply(inode, fsGroup);
    }
}
