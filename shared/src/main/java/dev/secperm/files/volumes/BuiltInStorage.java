package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The volume types that need no CSI driver, whether they stand in a pod or in a PersistentVolume. */
final class BuiltInStorage {
    private static final String ASK_ADMIN =
            "ask the storage admin to give the export to this pod's uid or one of its groups, "
                    + "or add the group that owns it to supplementalGroups";
    private static final String CHOWN_ON_NODE =
            "give the directory on the node to this pod's uid or one of its groups, "
                    + "or use a local PersistentVolume, which honours fsGroup";

    private static final List<String> KERNEL_PATHS = List.of("/sys", "/proc", "/dev");

    private BuiltInStorage() {}

    static Storage of(String type, Mapping source, boolean readOnly) {
        return switch (type) {
            case "hostPath" -> hostPath(source);
            case "nfs" -> nfs(source.at());
            case "cephfs", "glusterfs", "quobyte" -> share(type, source.at());
            case "azureFile" ->
                Storage.opaque(
                        Backing.Nature.PERSISTENT,
                        Cause.derived("the share's mount options decide modes and owners"),
                        FsGroupHandling.of(
                                FsGroupHandling.Effect.DELEGATED,
                                Cause.derived("Azure Files turns fsGroup into a mount option")));
            case "image" ->
                Storage.opaque(
                        Backing.Nature.PROVIDED,
                        Cause.derived("an image volume has the modes and owners of its image"),
                        FsGroupHandling.ignored(
                                Cause.derived("the kubelet never applies fsGroup to an image volume"),
                                "change the modes in the image"));
            case "gitRepo" ->
                Storage.opaque(
                        Backing.Nature.PROVIDED,
                        Cause.derived("the repository decides the modes"),
                        FsGroupHandling.ALWAYS);
            default -> formatted(Storage.disk(readOnly ? readOnly() : disk(type)), type, source.text("fsType", ""));
        };
    }

    /** A local volume with no fsType is mostly a plain directory. */
    private static Storage formatted(Storage disk, String type, String fsType) {
        return type.equals("local") && fsType.isEmpty() ? disk : disk.formattedAs(fsType);
    }

    static FsGroupHandling readOnly() {
        return FsGroupHandling.ignored(
                Cause.derived("the volume is declared readOnly, so the kubelet skips the fsGroup pass"),
                "move readOnly: true from the volume to its volumeMounts: the pass then runs, and the container still cannot write");
    }

    static Storage nfs(@Nullable Provenance at) {
        return share("NFS", at).with(Backing.Trait.NFS);
    }

    private static Storage share(String name, @Nullable Provenance at) {
        return Storage.opaque(
                Backing.Nature.PERSISTENT,
                Cause.derived("the " + name + " server decides modes and owners"),
                FsGroupHandling.ignored(
                        Cause.written("the kubelet never applies fsGroup to " + name + " volumes", at)
                                .graded(Evidence.DERIVED),
                        ASK_ADMIN));
    }

    static Storage hostPath(Mapping source) {
        String path = source.text("path", "");
        FsGroupHandling ignored = FsGroupHandling.ignored(
                Cause.written("the kubelet never applies fsGroup to a hostPath", source.at())
                        .graded(Evidence.DERIVED),
                CHOWN_ON_NODE);
        Cause asOnNode = Cause.derived("a hostPath keeps the mode and owner that it has on the node");
        Storage directory = Storage.opaque(Backing.Nature.HOST, asOnNode, ignored);
        if (Lists.any(KERNEL_PATHS, kernel -> UnixPaths.within(kernel, UnixPaths.absolute(path)))
                && source.text("type", "").matches("|Directory.*")) {
            return directory.with(Backing.Trait.KERNEL);
        }
        Stat usual = Stat.ofRoot(Stat.Type.DIRECTORY, 0755);
        return switch (source.text("type", "")) {
            case "DirectoryOrCreate" -> created(path, usual, ignored);
            case "FileOrCreate" -> created(path, Stat.ofRoot(Stat.Type.FILE, 0644), ignored);
            case "Directory" -> directory.withRoot(directory.root().perhaps(Premise.USUAL_HOST_PATH.of(path), usual));
            case "File" -> single(Stat.Type.FILE, asOnNode, ignored);
            case "Socket" -> single(Stat.Type.SOCKET, asOnNode, ignored);
            case "CharDevice", "BlockDevice" -> single(Stat.Type.DEVICE, asOnNode, ignored);
            default ->
                directory.withRoot(Inode.unknown(Stat.Type.UNKNOWN, asOnNode)
                        .perhaps(Premise.NEW_OR_USUAL_HOST_PATH.of(path), usual));
        };
    }

    private static Storage single(Stat.Type type, Cause why, FsGroupHandling fsGroup) {
        return new Storage(Backing.Nature.HOST, Inode.unknown(type, why), null, fsGroup, "mode and owner");
    }

    private static Storage created(String path, Stat stat, FsGroupHandling fsGroup) {
        Inode root = Inode.of(
                        stat,
                        Cause.assumed(path + " is new on the node, so the kubelet makes it " + stat.mode()
                                + ", owned by root"))
                .assuming(Premise.NEW_HOST_PATH.of(path));
        return new Storage(Backing.Nature.HOST, root, null, fsGroup, null);
    }

    private static FsGroupHandling disk(String type) {
        if (List.of("local", "iscsi", "fc").contains(type)) {
            return FsGroupHandling.of(FsGroupHandling.Effect.APPLIED, Cause.derived(type + " volumes honour fsGroup"));
        }
        Condition assumption = Premise.PLUGIN_LEAVES_FS_GROUP.of(type);
        return new FsGroupHandling(
                FsGroupHandling.Effect.APPLIED, List.of(Cause.assumed(assumption)), List.of(assumption), "");
    }
}
