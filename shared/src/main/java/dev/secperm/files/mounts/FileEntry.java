package dev.secperm.files.mounts;

import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.Projection;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path in a container, as the process opens it.
 *
 * @param predicted what the model said, if the inode was observed instead
 */
public record FileEntry(
        String path,
        Mount mount,
        Presence presence,
        Inode inode,
        @Nullable Projection projection,
        @Nullable Stat predicted) {

    public enum Presence {
        PRESENT,
        /** It may be there, or be made later. The inode says what it would be like. */
        POSSIBLE,
        MISSING
    }

    public Stat stat() {
        return inode.stat();
    }

    public boolean mountPoint() {
        return path.equals(mount.path());
    }

    /** Whether the last part of the path is a link, as each name at the top of a projected volume is. */
    public boolean link() {
        return mount.backing().projected()
                && mount.whole()
                && UnixPaths.parent(path).equals(mount.path());
    }

    /** The group of a file that this user makes in this directory. */
    public @Nullable Long groupOfNewFile(Identity maker) {
        return SubPaths.inheritedGroup(stat(), maker.gid());
    }

    /** Whether any x bit that it has comes from a missing zero: {@code defaultMode: 444} is 0674. */
    public boolean executableByMistake() {
        Field<Long> declared = projection == null ? null : projection.declared();
        Integer meant = declared == null ? null : DeclaredMode.meantAsOctal(declared);
        return meant != null && (meant & 0111) == 0;
    }

    public boolean inImage() {
        return mount.backing().nature() == Backing.Nature.IMAGE;
    }

    /** Null for a file of the image. */
    public @Nullable String volume() {
        return inImage() ? null : mount.volume().name();
    }

    /** The same file, under a name that leads to it through links. */
    public FileEntry named(String other) {
        return new FileEntry(other, mount, presence, inode, projection, predicted);
    }

    public boolean present() {
        return presence == Presence.PRESENT;
    }

    List<Field<String>> texts(@Nullable ImageTree tree) {
        if (tree != null && inImage()) {
            return Stream.ofNullable(tree.entry(path()).text())
                    .map(text -> new Field<>("", text, "", null))
                    .toList();
        }
        return projection != null && projection.content() != null
                ? List.of(projection.content())
                : mount().volume().texts().getOrDefault(Objects.toString(mount().inVolume(path())), List.of());
    }
}
