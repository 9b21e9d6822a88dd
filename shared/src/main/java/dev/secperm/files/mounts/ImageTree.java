package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.image.Image;
import dev.secperm.image.ImageEntry;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.VolumeMount;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of an image that was read, as one container sees them: with what the runtime has made, and its scripts have changed. */
public final class ImageTree {
    /** A change to a directory and all below it. */
    private record Sweep(String directory, UnaryOperator<Inode> change) {}

    /**
     * What does not change while the container runs. A "place" is a path with the image's links followed;
     * {@code mounts} maps each mount's place to its path.
     */
    private record Base(
            String reference,
            Image image,
            NavigableMap<String, String> mounts,
            Set<String> volumes,
            Set<String> made,
            Map<String, Image.Walk> walks) {}

    private static final Inode GONE = Inode.unknown(Stat.Type.UNKNOWN, Cause.derived("the image has no such file"));

    private final Base base;
    private final Map<String, Inode> written;
    private final List<Sweep> sweeps;

    private ImageTree(Base base, Map<String, Inode> written, List<Sweep> sweeps) {
        this.base = base;
        this.written = written;
        this.sweeps = sweeps;
    }

    /** The runtime mounts the shorter paths first, and follows the image's links to each. */
    static ImageTree of(Container container, Image image, List<String> volumes) {
        Base base = new Base(
                container.image(), image, new TreeMap<>(), new HashSet<>(), new HashSet<>(), new ConcurrentHashMap<>());
        ImageTree tree = new ImageTree(base, Map.of(), List.of());
        List<String> own = Lists.map(container.mounts(), VolumeMount::path);
        Stream.concat(own.stream(), volumes.stream())
                .distinct()
                .sorted(Comparator.comparingLong(
                        path -> path.chars().filter(c -> c == '/').count()))
                .forEach(path -> {
                    String place = image.walk(path, tree::covered).path();
                    base.mounts.put(place, path);
                    if (own.contains(path)) {
                        base.volumes.remove(place);
                    } else {
                        base.volumes.add(place);
                    }
                });
        Stream.concat(
                        base.mounts.keySet().stream(),
                        Stream.of(tree.walk(workingDirectory(container, image)).path()))
                .forEach(place -> {
                    for (String path = place; !path.equals("/"); path = UnixPaths.parent(path)) {
                        base.made.add(path);
                    }
                });
        return tree;
    }

    public static String workingDirectory(Container container, Image image) {
        String own = container.node().text("workingDir", "");
        return own.isEmpty() ? image.config().workingDir() : UnixPaths.absolute(own);
    }

    public Image image() {
        return base.image;
    }

    Image.Walk walk(String path) {
        return base.walks.computeIfAbsent(path, key -> base.image.walk(key, this::covered));
    }

    /** The place of the innermost mount or {@code VOLUME} that holds a place; null if there is none. */
    @Nullable
    String holder(String place) {
        for (String path = place; ; path = UnixPaths.parent(path)) {
            if (base.mounts.containsKey(path)) {
                return path;
            } else if (path.length() <= 1) {
                return null;
            }
        }
    }

    /** The pod's mount at a place, by the path that the pod gives it; null for a {@code VOLUME}. */
    @Nullable
    String mountAt(String place) {
        return base.volumes.contains(place) ? null : base.mounts.get(place);
    }

    private boolean covered(String place) {
        String holder = holder(place);
        return ImageRoot.byRuntime(place) || (holder != null && mountAt(holder) != null);
    }

    boolean missing(String place) {
        return inode(place) == GONE;
    }

    Inode inode(String place) {
        Inode inode = written.get(place);
        if (inode != null) {
            return inode;
        }
        inode = original(place);
        for (Sweep sweep : inode == GONE ? List.<Sweep>of() : sweeps) {
            inode = UnixPaths.within(sweep.directory, place) ? sweep.change.apply(inode) : inode;
        }
        return inode;
    }

    /** The entry of a place whose content no script has changed; else an unknown one. */
    public ImageEntry entry(String place) {
        return written.containsKey(place) && written.get(place).stat().type() == Stat.Type.UNKNOWN
                ? ImageEntry.UNKNOWN
                : base.image.files().entry(place);
    }

    /** Whether scripts have made or changed anything at or below a place. */
    public boolean touched(String place) {
        return written.keySet().stream().anyMatch(path -> UnixPaths.within(place, path));
    }

    ImageTree with(String place, Inode inode) {
        Map<String, Inode> more = new HashMap<>(written);
        more.put(place, inode);
        return new ImageTree(base, more, sweeps);
    }

    ImageTree withAll(String directory, UnaryOperator<Inode> change) {
        Map<String, Inode> changed = new HashMap<>(written);
        changed.replaceAll((place, inode) -> UnixPaths.within(directory, place) ? change.apply(inode) : inode);
        return new ImageTree(base, changed, Lists.plus(sweeps, new Sweep(directory, change)));
    }

    private Inode original(String place) {
        ImageEntry entry = ImageRoot.byRuntime(place)
                ? ImageEntry.UNKNOWN
                : base.image.files().entry(place);
        Stat.Type type = switch (entry.type()) {
            case DIRECTORY -> Stat.Type.DIRECTORY;
            case FILE -> Stat.Type.FILE;
            case DEVICE -> Stat.Type.DEVICE;
            default -> Stat.Type.UNKNOWN;
        };
        if (entry.type() == ImageEntry.Type.MISSING) {
            return base.made.contains(place) ? made(place) : GONE;
        } else if (type == Stat.Type.UNKNOWN) {
            return Inode.unknown(
                    type,
                    Cause.derived(
                            ImageRoot.byRuntime(place)
                                    ? "the runtime provides it"
                                    : "this part of the image was not read"));
        }
        Stat stat = new Stat(type, Mode.of(entry.mode()), entry.uid(), entry.gid());
        return Inode.of(
                stat,
                Cause.of(
                        (entry.layer() < 0 ? "" : base.image.config().describeLayer(entry.layer()) + " of ") + "image "
                                + base.reference + " has " + place + " as " + stat,
                        Evidence.OBSERVED));
    }

    private Inode made(String place) {
        return Inode.of(
                base.volumes.contains(place)
                        ? Stat.ofRoot(Stat.Type.DIRECTORY, 0755)
                        : SubPaths.madeByRuntime(
                                original(UnixPaths.parent(place)).stat()),
                Cause.derived("the image has no " + place + ", so the runtime makes it, as root"));
    }
}
