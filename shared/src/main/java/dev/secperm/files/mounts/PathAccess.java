package dev.secperm.files.mounts;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.Projection;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;

/** Judges access to a file as the kernel does: by its mount, its own mode, and each directory on the way. */
record PathAccess(MountTable mounts) {
    Judgement judge(Identity process, Access access, FileEntry file) {
        if (access == Access.WRITE && locked(file)) {
            return Judgement.DENIED;
        } else if (file.mount().backing().is(Backing.Trait.ACCESS_POINT) && access != Access.EXECUTE) {
            return Judgement.ALLOWED;
        } else if (access == Access.EXECUTE
                && !file.stat().directory()
                && file.mount().noexec()) {
            return new Judgement(Truth.NO, Evidence.ASSUMED, List.of(Premise.GATE_ON.of("VolumeBindMountOptions")));
        }
        Judgement judgement = Judgement.of(
                        process.readings(),
                        file.inode().readings(),
                        file.mount().backing().is(Backing.Trait.NFS) ? access::allowsOnServer : access::allows)
                .and(followsLink(process, file));
        for (FileEntry directory : above(file)) {
            judgement = judgement.and(
                    Judgement.of(process.readings(), directory.inode().readings(), Access.EXECUTE::allows));
        }
        return judgement;
    }

    List<FileEntry> above(FileEntry file) {
        List<FileEntry> above = new ArrayList<>();
        ImageTree tree = mounts.image().tree();
        if (tree != null) {
            tree.walk(file.path()).directories().stream()
                    .map(mounts::locate)
                    .filter(directory -> directory.inImage() ? directory.present() : directory.mountPoint())
                    .forEach(directory -> above.add(0, directory));
            return above;
        }
        for (String path = mounts.anyObserved() ? UnixPaths.parent(file.path()) : "";
                path.length() > 1;
                path = UnixPaths.parent(path)) {
            if (mounts.observed(path) && !mounts.locate(path).mountPoint()) {
                above.add(mounts.locate(path));
            }
        }
        for (Mount mount = file.inImage() ? null : file.mountPoint() ? mounts.around(file.mount()) : file.mount();
                mount != null;
                mount = mounts.around(mount)) {
            above.add(mounts.top(mount));
        }
        return above;
    }

    private boolean locked(FileEntry file) {
        return file.mount().readOnly()
                && !(file.inImage() && mounts.image().overlaid(file.path()))
                && file.stat().type() != Stat.Type.SOCKET
                && file.stat().type() != Stat.Type.DEVICE;
    }

    /**
     * The kernel's protected_symlinks: in a sticky, world-writable directory, a link can be followed only by its
     * owner, unless that is also the directory's owner.
     */
    private static Judgement followsLink(Identity process, FileEntry file) {
        Projection projection = file.projection();
        boolean guarded = projection != null
                && projection.ownerAsked()
                && file.link()
                && file.mount().volume().root().stat().mode().hasAll(Mode.STICKY) == Truth.YES
                && !Long.valueOf(0).equals(file.stat().uid());
        return guarded && Truth.same(process.uid(), file.stat().uid()) == Truth.NO
                ? new Judgement(
                        Truth.NO,
                        Evidence.ASSUMED,
                        Lists.plus(
                                Reading.reported(file.inode().readings()).conditions(),
                                Premise.PROTECTED_SYMLINKS.of()))
                : Judgement.ALLOWED;
    }
}
