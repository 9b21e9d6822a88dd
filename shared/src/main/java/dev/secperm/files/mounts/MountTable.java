package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Observation;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.BadInputException;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.VolumeMount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The mounts of one container: finds what lies at a path, and what a process may do with it. */
public final class MountTable {
    private final Map<String, Mount> byPath = new HashMap<>();
    private final List<Mount> mounts = new ArrayList<>();
    /** A bit for each mount point's length. Most directories above a path are ruled out by that alone. */
    private long pathLengths;

    private final SortedMap<String, Stat> observed;

    /** The function expands {@code $(VAR)} from the container's environment. */
    public MountTable(
            Container container,
            Map<String, VolumeState> volumes,
            UnaryOperator<String> expand,
            @Nullable Observation observation) {
        for (VolumeMount spec : container.mounts()) {
            VolumeState volume = volumes.get(spec.volume());
            if (volume == null) {
                throw new BadInputException(
                        spec.node().at(),
                        container.display() + " mounts " + spec.volume() + ", but the pod has no such volume");
            }
            Mount mount = SubPaths.mount(spec, volume, expand);
            mounts.add(mount);
            pathLengths |= 1L << spec.path().length();
            if (byPath.put(spec.path(), mount) != null) {
                throw new BadInputException(
                        spec.node().at(), container.display() + " has two mounts at " + spec.path());
            }
        }
        this.observed = observation == null ? Collections.emptySortedMap() : observation.files();
    }

    public List<Mount> mounts() {
        return mounts;
    }

    /** The innermost mount that holds a clean absolute path; null if the path belongs to the image. */
    public @Nullable Mount mountOf(String path) {
        return mountOf(path, path.length());
    }

    private @Nullable Mount mountOf(String path, int length) {
        for (int end = length; end > 0; end = path.lastIndexOf('/', end - 1)) {
            Mount mount = (pathLengths & (1L << end)) != 0 ? byPath.get(path.substring(0, end)) : null;
            if (mount != null) {
                return mount;
            }
        }
        return (pathLengths & 2) != 0 && path.startsWith("/") ? byPath.get("/") : null;
    }

    /** The mount in which this one's mount point lies. */
    public @Nullable Mount around(Mount mount) {
        return mount.path().equals("/")
                ? null
                : mountOf(mount.path(), mount.path().lastIndexOf('/'));
    }

    public FileEntry top(Mount mount) {
        return entry(mount.path(), mount, FileEntry.Presence.PRESENT, mount.top());
    }

    /** Null if the path belongs to the image. */
    public @Nullable FileEntry resolve(String path) {
        Mount mount = mountOf(path);
        if (mount == null) {
            return null;
        }
        if (mount.path().equals(path)) {
            return top(mount);
        }
        VolumeState volume = mount.volume();
        boolean projected = volume.backing().projected();
        String inVolume = mount.inVolume(path);
        String name = projected && inVolume != null ? SubPaths.withoutDataLink(inVolume) : inVolume;
        VolumeState.Entry listed = name == null ? null : volume.entries().get(name);
        if (listed != null) {
            boolean vague = listed.inode().stat().type() == Stat.Type.UNKNOWN;
            return entry(path, mount, vague ? FileEntry.Presence.POSSIBLE : FileEntry.Presence.PRESENT, listed);
        }
        return unlisted(path, mount, name);
    }

    private FileEntry unlisted(String path, Mount mount, @Nullable String name) {
        VolumeState volume = mount.volume();
        boolean projected = volume.backing().projected();
        VolumeState.Entry unnamed = volume.unnamed();
        boolean onTheWay = name == null || name.isEmpty() || (projected && leadsToMount(path));
        if (unnamed != null
                && !onTheWay
                && !(projected && Objects.toString(name).contains("/"))) {
            return entry(path, mount, FileEntry.Presence.POSSIBLE, unnamed);
        }
        boolean missing = projected && !onTheWay;
        Cause cause = Cause.derived(
                missing
                        ? volume.backing().label() + " has no such file"
                        : "whatever makes this file decides its mode and owner");
        return entry(
                path,
                mount,
                missing ? FileEntry.Presence.MISSING : FileEntry.Presence.POSSIBLE,
                new VolumeState.Entry(Inode.unknown(Stat.Type.UNKNOWN, cause), null));
    }

    /** The mount point, the files under it that no other mount hides, and {@code MOUNT/*} if some names are unknown. */
    public List<FileEntry> list(Mount mount) {
        List<FileEntry> files = new ArrayList<>();
        FileEntry top = top(mount);
        files.add(top);
        SortedSet<String> paths = new TreeSet<>();
        String subPath = mount.subPath();
        if (subPath != null) {
            under(mount.volume().entries(), subPath).forEach((name, entry) -> {
                if (entry.projection() != null || !mount.backing().projected()) {
                    paths.add(UnixPaths.join(mount.path(), Objects.requireNonNull(UnixPaths.below(subPath, name))));
                }
            });
        }
        if (!observed.isEmpty()) {
            paths.addAll(under(observed, mount.path()).keySet());
        }
        for (String path : paths) {
            FileEntry file = resolve(path);
            if (file != null
                    && file.mount() == mount
                    && !file.mountPoint()
                    && file.presence() == FileEntry.Presence.PRESENT) {
                files.add(file);
            }
        }
        VolumeState.Entry unnamed = mount.volume().unnamed();
        boolean mayHoldMore =
                mount.backing().projected() ? mount.whole() : top.stat().directory();
        if (unnamed != null && mayHoldMore && top.predicted() == null) {
            files.add(entry(UnixPaths.join(mount.path(), "*"), mount, FileEntry.Presence.POSSIBLE, unnamed));
        }
        return files;
    }

    /** The mount points above a file, innermost first. The directories between them are the kubelet's or the image's. */
    public List<FileEntry> above(FileEntry file) {
        List<FileEntry> above = new ArrayList<>();
        for (Mount mount = file.mountPoint() ? around(file.mount()) : file.mount();
                mount != null;
                mount = around(mount)) {
            above.add(top(mount));
        }
        return above;
    }

    public Judgement judge(Identity process, Access access, FileEntry file) {
        if (access == Access.WRITE
                && file.mount().readOnly()
                && file.stat().type() != Stat.Type.SOCKET
                && file.stat().type() != Stat.Type.DEVICE) {
            return Judgement.DENIED;
        }
        Judgement judgement = Judgement.of(process.readings(), file.inode().readings(), access::allows);
        for (FileEntry directory : above(file)) {
            judgement = judgement.and(
                    Judgement.of(process.readings(), directory.inode().readings(), Access.EXECUTE::allows));
        }
        return judgement;
    }

    private boolean leadsToMount(String path) {
        return Lists.any(mounts, mount -> UnixPaths.within(path, mount.path()));
    }

    /** '0' is the character after '/', so this range holds exactly the paths below the directory. */
    private static <T> SortedMap<String, T> under(SortedMap<String, T> paths, String directory) {
        return paths.isEmpty() || directory.isEmpty() || directory.equals("/")
                ? paths
                : paths.subMap(directory + "/", directory + "0");
    }

    private FileEntry entry(String path, Mount mount, FileEntry.Presence presence, VolumeState.Entry entry) {
        Stat seen = observed.isEmpty() ? null : observed.get(path);
        if (seen == null) {
            return new FileEntry(path, mount, presence, entry.inode(), entry.projection(), null);
        }
        Stat predicted = entry.inode().stat();
        boolean agrees = predicted.agreesWith(seen);
        Cause cause = Cause.of(
                "stat in the container shows " + seen + (agrees ? "" : ", not the predicted " + predicted),
                Evidence.OBSERVED);
        Inode inode = new Inode(
                List.of(Reading.certain(seen)),
                Lists.plus(agrees ? entry.inode().because() : List.of(), cause));
        return new FileEntry(path, mount, FileEntry.Presence.PRESENT, inode, entry.projection(), predicted);
    }
}
