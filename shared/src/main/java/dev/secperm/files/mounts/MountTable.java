package dev.secperm.files.mounts;

import dev.secperm.evidence.Budget;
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
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.VolumeMount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The mounts of one container: finds what lies at a path, and what a process may do with it. */
public final class MountTable {
    /** Up to this many mounts, comparing a path with each mount is quicker than looking up each of its directories. */
    private static final int FEW_MOUNTS = 12;

    private final Map<String, Mount> byPath = new HashMap<>();
    private final Map<String, List<FileEntry>> listed = new ConcurrentHashMap<>();
    private final List<Mount> mounts = new ArrayList<>();
    private final NavigableMap<String, Mount> sorted = new TreeMap<>();

    private final SortedMap<String, Stat> observed;
    private final ImageRoot image;
    private final Budget budget;

    /** The function expands {@code $(VAR)} from the container's environment. */
    public MountTable(
            Container container,
            ImageRoot image,
            Map<String, VolumeState> volumes,
            UnaryOperator<String> expand,
            @Nullable Observation observation,
            Budget budget) {
        this.image = image;
        this.budget = budget;
        budget.spend(container.mounts().size() + volumes.size());
        for (VolumeMount spec : container.mounts()) {
            VolumeState volume = volumes.get(spec.volume());
            if (volume == null) {
                throw new BadInputException(
                        spec.node().at(),
                        container.display() + " mounts " + spec.volume() + ", but the pod has no such volume");
            }
            Mount mount = SubPaths.mount(spec, volume, expand);
            mounts.add(mount);
            sorted.put(spec.path(), mount);
            if (byPath.put(spec.path(), mount) != null) {
                throw new BadInputException(
                        spec.node().at(), container.display() + " has two mounts at " + spec.path());
            }
        }
        this.observed = observation == null ? Collections.emptySortedMap() : observation.files();
    }

    public Budget budget() {
        return budget;
    }

    public List<Mount> mounts() {
        return mounts;
    }

    public Collection<Mount> byPath() {
        return sorted.values();
    }

    /** The innermost mount that holds a clean absolute path; null if the path belongs to the image. */
    public @Nullable Mount mountOf(String path) {
        ImageTree tree = image.tree();
        if (tree == null) {
            return mountOf(path, path.length());
        }
        String holder = tree.holder(tree.walk(path).path());
        return holder == null ? null : byPath.get(tree.mountAt(holder));
    }

    /** As {@link #mountOf(String)}, but ignores the image's links and {@code VOLUME}s. */
    public @Nullable Mount mountAbove(String path) {
        return mountOf(path, path.length());
    }

    /** A path with the image's links followed. In a mount it starts with that mount's own path. */
    public String real(String path) {
        ImageTree tree = image.tree();
        String place = tree == null ? path : tree.walk(path).path();
        String holder = tree == null ? null : tree.holder(place);
        String mounted = tree == null || holder == null ? null : tree.mountAt(holder);
        return holder == null || mounted == null
                ? place
                : UnixPaths.join(mounted, Objects.requireNonNull(UnixPaths.below(holder, place)));
    }

    /** The path's other name through a link in the image, such as /run/x for /var/run/x; null if there is none. */
    public @Nullable String alias(String path) {
        String other = image.tree() == null
                ? ImageRoot.alias(path)
                : UnixPaths.join(real(UnixPaths.parent(path)), UnixPaths.name(path));
        return path.equals(other) ? null : other;
    }

    private @Nullable Mount mountOf(String path, int length) {
        if (mounts.size() <= FEW_MOUNTS) {
            Mount innermost = null;
            for (int i = 0; i < mounts.size(); i++) {
                String point = mounts.get(i).path();
                int end = point.length();
                boolean holds = (end == 1 || end == length || (end < length && path.charAt(end) == '/'))
                        && path.startsWith(point);
                innermost =
                        holds && (innermost == null || end > innermost.path().length()) ? mounts.get(i) : innermost;
            }
            return innermost;
        }
        for (int end = length; end > 0; end = path.lastIndexOf('/', end - 1)) {
            budget.spend(end / 256);
            Mount mount = byPath.get(path.substring(0, end));
            if (mount != null) {
                return mount;
            }
        }
        return path.startsWith("/") ? byPath.get("/") : null;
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
    public @Nullable FileEntry resolve(String asked) {
        Mount mount = mountOf(asked);
        String path = real(asked);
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
        if (listed != null && projected && hidden(mount, path)) {
            return entry(
                    path,
                    mount,
                    FileEntry.Presence.MISSING,
                    new VolumeState.Entry(
                            Inode.unknown(Stat.Type.UNKNOWN, Cause.derived("a mount in the same directory hides it")),
                            null));
        } else if (listed != null) {
            boolean vague = listed.inode().stat().type() == Stat.Type.UNKNOWN;
            return entry(path, mount, vague ? FileEntry.Presence.POSSIBLE : FileEntry.Presence.PRESENT, listed);
        }
        return UnlistedFile.at(this, path, mount, name);
    }

    /** What lies at a path, in a mount or else in the image. */
    public FileEntry locate(String path) {
        FileEntry mounted = resolve(path);
        if (mounted != null) {
            return mounted;
        }
        ImageTree tree = image.tree();
        if (tree != null) {
            FileEntry file = image.entry(tree, real(path));
            return entry(file.path(), file.mount(), file.presence(), new VolumeState.Entry(file.inode(), null));
        }
        VolumeState.Entry listed = image.mount().volume().entries().get(UnixPaths.relative(path));
        return listed != null
                ? entry(path, image.mount(), FileEntry.Presence.PRESENT, listed)
                : UnlistedFile.at(this, path, image.mount(), null);
    }

    boolean anyObserved() {
        return !observed.isEmpty();
    }

    List<String> observedIn(Mount mount) {
        return List.copyOf(under(observed, mount.path()).keySet());
    }

    public boolean observed(String path) {
        return observed.containsKey(path);
    }

    public ImageRoot image() {
        return image;
    }

    /** Whether the path is certain to be the image's own: no mount of the pod's or the runtime's holds it, under either of its names. */
    public boolean inImage(String path) {
        String alias = image.tree() == null ? ImageRoot.alias(path) : null;
        return mountOf(path) == null
                && !image.overlaid(real(path))
                && (alias == null || (mountOf(alias) == null && !image.overlaid(alias)));
    }

    /** The texts that a file is known to hold, from the image or from ConfigMaps. */
    public List<Field<String>> texts(FileEntry file) {
        return file.texts(image.tree());
    }

    /** The mount point, then by path the files under it that no other mount hides, with {@code MOUNT/*} if some names are unknown. */
    public List<FileEntry> list(Mount mount) {
        // Several rules list each mount. Only short lists are kept, since many mounts of a large volume would fill the
        // memory.
        return mount.volume().entries().size() < MountListing.WORTH_GROUPING && byPath.get(mount.path()) == mount
                ? listed.computeIfAbsent(mount.path(), path -> MountContents.of(this, mount))
                : MountContents.of(this, mount);
    }

    /** The names in a directory of a projected volume or of the image; null unless they are all known. */
    public @Nullable List<String> names(String directory) {
        return MountContents.namesIn(this, directory);
    }

    /** The listed files that match a pattern with a {@code *}. Only the mounts that its fixed start leads to are listed. */
    public List<FileEntry> matching(String pattern) {
        int star = pattern.indexOf('*');
        String start = star < 0 ? pattern : pattern.substring(0, star);
        Mount around = start.isEmpty() ? null : mountOf(UnixPaths.parent(start));
        List<FileEntry> files = new ArrayList<>(around == null ? List.of() : list(around));
        for (Map.Entry<String, Mount> below = sorted.ceilingEntry(start);
                below != null && below.getKey().startsWith(start);
                below = sorted.higherEntry(below.getKey())) {
            files.addAll(below.getValue() == around ? List.of() : list(below.getValue()));
        }
        return Lists.filter(files, file -> Glob.matches(pattern, file.path()));
    }

    /** Whether no other mount, and nothing that was observed, lies in this one. */
    boolean showsAllOf(Mount mount) {
        return observed.isEmpty()
                && under(sorted, mount.path()).values().stream().allMatch(inner -> inner == mount);
    }

    /** The mount points above a file and, of an image that was read, its directories; the innermost first. */
    public List<FileEntry> above(FileEntry file) {
        return new PathAccess(this).above(file);
    }

    /** The file or directory whose mode decides whether a path can be written: the path itself, or else the nearest above it that is there. */
    public FileEntry toWrite(String path) {
        FileEntry file = locate(path);
        while (!file.present()
                && !file.mountPoint()
                && !(file.inImage()
                        ? file.presence() == FileEntry.Presence.POSSIBLE
                        : file.mount()
                                .volume()
                                .entries()
                                .containsKey(Objects.toString(file.mount().inVolume(file.path()))))) {
            file = locate(UnixPaths.parent(file.path()));
        }
        return file;
    }

    public Judgement judge(Identity process, Access access, FileEntry file) {
        return new PathAccess(this).judge(process, access, file);
    }

    /** The items of a projected volume that an inner mount hides. A mount at {@code OUTER/a/b} hides those under {@code OUTER/a}. */
    public List<String> hiddenBy(Mount outer, Mount inner) {
        String below = UnixPaths.below(outer.path(), inner.path());
        if (below == null || !below.contains("/") || !outer.backing().projected() || !outer.whole()) {
            return List.of();
        }
        return under(outer.volume().entries(), below.substring(0, below.indexOf('/'))).entrySet().stream()
                .filter(entry -> entry.getValue().projection() != null)
                .map(entry -> UnixPaths.join(outer.path(), entry.getKey()))
                .filter(path -> mountOf(path) == outer)
                .toList();
    }

    /** Whether the path is an item of a projected volume that an inner mount hides. */
    public boolean hidden(Mount outer, String path) {
        int slash = path.indexOf('/', outer.path().length() + 1);
        return slash > 0 && outer.whole() && !leadsToMount(path) && leadsToMount(path.substring(0, slash));
    }

    /** Whether a mount point lies somewhere below this directory. */
    boolean leadsToMount(String path) {
        return mounts.size() <= FEW_MOUNTS
                ? Lists.any(
                        mounts,
                        mount -> UnixPaths.within(path, mount.path())
                                && !mount.path().equals(path))
                : !under(sorted, path).isEmpty();
    }

    /** '0' is the character after '/', so this range holds exactly the paths below the directory. */
    static <T> SortedMap<String, T> under(SortedMap<String, T> paths, String directory) {
        return paths.isEmpty() || directory.isEmpty() || directory.equals("/")
                ? paths
                : paths.subMap(directory + "/", directory + "0");
    }

    /** The file as predicted or, if it was observed, as {@code stat} showed it. */
    FileEntry entry(String path, Mount mount, FileEntry.Presence presence, VolumeState.Entry entry) {
        budget.spend(1);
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
