package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.ImageRoot;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A container's files while its commands change them. */
final class EditedFiles {
    /** Each edit rebuilds the mount table, so that very long scripts are followed only this far. */
    private static final int MOST_EDITS = 300;

    private final Container container;
    private final Environment environment;
    private final Map<String, VolumeState> before;
    private final Map<String, VolumeState> volumes;
    private MountTable mounts;
    private int edits;

    EditedFiles(Container container, Environment environment, Map<String, VolumeState> before, MountTable mounts) {
        this.container = container;
        this.environment = environment;
        this.before = before;
        this.volumes = new LinkedHashMap<>(before);
        this.mounts = mounts;
    }

    MountTable mounts() {
        return mounts;
    }

    /** The very map that was given if nothing has changed. */
    Map<String, VolumeState> volumes() {
        return edits == 0 ? before : volumes;
    }

    boolean exhausted() {
        return edits > MOST_EDITS;
    }

    static boolean changeable(Mount mount) {
        return !mount.readOnly() && mount.backing().nature() != Backing.Nature.FIXED;
    }

    /** Whether all that is there when the container starts is known, so that what it makes is new. */
    boolean startsKnown(FileEntry file) {
        return file.mount().backing().nature() == Backing.Nature.SCRATCH
                || (file.inImage() && mounts.image().tree() != null);
    }

    void edit(String path, UnaryOperator<Inode> change) {
        FileEntry file = mounts.locate(path);
        String inVolume = file.mount().inVolume(file.path());
        if (inVolume == null
                || !changeable(file.mount())
                || (file.inImage() && (mounts.image().tree() == null || !mounts.inImage(path)))) {
            return;
        }
        // What lies at an unlisted path may be a file or a directory.
        Inode old = file.present()
                ? file.inode()
                : file.inode()
                        .change(stat -> new Stat(Stat.Type.UNKNOWN, stat.mode(), stat.uid(), stat.gid()), List.of());
        Inode changed = change.apply(old);
        if (changed.equals(old)) {
            return;
        } else if (!file.inImage()) {
            volumes.put(file.mount().volume().name(), file.mount().volume().with(inVolume, changed));
        }
        rebuild(file.inImage() ? mounts.image().with(file.path(), changed) : mounts.image());
    }

    /** Changes all that a pattern with a {@code *} matches in the mounts. */
    void editBelow(String pattern, BiFunction<Mount, Inode, Inode> edit) {
        String directory = UnixPaths.parent(pattern.substring(0, pattern.indexOf('*') + 1));
        List<Mount> touched = Lists.filter(
                mounts.mounts(),
                mount -> changeable(mount)
                        && (UnixPaths.within(directory, mount.path()) || UnixPaths.within(mount.path(), directory)));
        for (Mount mount : touched) {
            UnaryOperator<Inode> change = inode -> edit.apply(mount, inode);
            VolumeState volume =
                    Objects.requireNonNull(volumes.get(mount.volume().name()));
            String subPath = Objects.requireNonNullElse(mount.subPath(), "");
            VolumeState changed = volume.changeEach(
                    name -> {
                        String below = UnixPaths.below(subPath, name);
                        return below != null && Glob.matches(pattern, UnixPaths.join(mount.path(), below));
                    },
                    change);
            if (!mount.whole() && !volume.entries().containsKey(subPath) && Glob.matches(pattern, mount.path())) {
                changed = changed.with(subPath, change.apply(mount.top().inode()));
            }
            VolumeState.Entry unnamed = volume.unnamed();
            if (unnamed != null) {
                // The pattern may match only some of the unnamed files, so only what the change leaves alone stays
                // known.
                Inode after = change.apply(unnamed.inode());
                changed = changed.withUnnamed(new Inode(
                        List.of(Reading.certain(common(unnamed.inode().stat(), after.stat()))), after.because()));
            }
            volumes.put(volume.name(), changed);
        }
        if (!touched.isEmpty()) {
            rebuild(mounts.image());
        }
    }

    /** Changes a directory of the image, and all below it. */
    void editImage(String directory, UnaryOperator<Inode> change) {
        ImageRoot changed =
                mounts.inImage(directory) ? mounts.image().withAll(mounts.real(directory), change) : mounts.image();
        if (changed != mounts.image()) {
            rebuild(changed);
        }
    }

    /** With no parts, the file's text becomes unknown. */
    void setText(String path, List<Field<String>> parts) {
        FileEntry file = mounts.locate(path);
        String inVolume = file.mount().inVolume(file.path());
        if (inVolume == null || !changeable(file.mount()) || parts.equals(mounts.texts(file))) {
            return;
        } else if (file.inImage()) {
            edit(
                    path,
                    inode -> inode.change(
                            stat -> new Stat(Stat.Type.UNKNOWN, stat.mode(), stat.uid(), stat.gid()), List.of()));
        } else {
            volumes.put(file.mount().volume().name(), file.mount().volume().withText(inVolume, parts));
            rebuild(mounts.image());
        }
    }

    private static Stat common(Stat a, Stat b) {
        Mode mode =
                a.mode().forget(~b.mode().known() | (a.mode().bits() ^ b.mode().bits()));
        return new Stat(
                a.type(),
                mode,
                Objects.equals(a.uid(), b.uid()) ? a.uid() : null,
                Objects.equals(a.gid(), b.gid()) ? a.gid() : null);
    }

    private void rebuild(ImageRoot image) {
        edits++;
        mounts = new MountTable(container, image, volumes, environment::expand, null, mounts.budget());
    }

    /** Names who changed a file: the line of the image's script, or else the container. */
    Cause cause(Invocation command, String deed) {
        return Cause.written(
                        (command.origin().inImage() ? command.origin().label() : container.display()) + " " + deed,
                        command.origin().at())
                .graded(Evidence.DERIVED);
    }
}
