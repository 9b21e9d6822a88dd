package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Placeholders;
import java.util.List;
import java.util.Set;

/** An EFS access point. The server does every operation as the access point's user, whatever the pod's ids are. */
final class AccessPoint {
    private static final String CURE =
            "set uid and gid among the StorageClass's parameters to the pod's ids, and make the claim anew";

    private AccessPoint() {}

    static boolean evident(CsiVolume volume) {
        return volume.attribute("provisioningMode").equals("efs-ap")
                || volume.handle().contains(":fsap-");
    }

    static Storage storage(CsiVolume volume) {
        Cause why = Cause.written(
                        "the EFS access point imposes its own uid and gid on every process and file", volume.at())
                .graded(Evidence.DERIVED);
        String perms = volume.attribute("directoryPerms");
        Stat stat = new Stat(
                Stat.Type.DIRECTORY,
                perms.matches("[0-7]{3,4}") ? Mode.of(Integer.parseInt(perms, 8)) : Mode.UNKNOWN,
                id(volume, "uid"),
                id(volume, "gid"));
        List<Condition> conditions = Premise.FOREIGN_ACCESS_POINT.unless(Stat.known(stat.uid()) != null);
        return new Storage(
                Backing.Nature.PERSISTENT,
                Inode.of(stat, why).assuming(conditions),
                Inode.of(new Stat(Stat.Type.FILE, Mode.UNKNOWN, stat.uid(), stat.gid()), why)
                        .assuming(conditions),
                FsGroupHandling.ignored(why, CURE),
                null,
                Set.of(Backing.Trait.NFS, Backing.Trait.ACCESS_POINT));
    }

    /** If the class sets no id, the driver picks a free one from its own range. */
    private static long id(CsiVolume volume, String name) {
        return volume.attribute(name).matches("[0-9]{1,10}")
                ? Long.parseLong(volume.attribute(name))
                : Placeholders.UNKNOWN_NUMBER;
    }
}
