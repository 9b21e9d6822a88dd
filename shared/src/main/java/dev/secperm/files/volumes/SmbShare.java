package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A share mounted by the SMB driver, on which mount options fix what every file shows. */
final class SmbShare {
    private static final int GROUP_BITS = 0070;

    private SmbShare() {}

    /**
     * The {@code usualMode} is the driver's default for dir_mode and file_mode. A driver without one adds the group's
     * bits for an fsGroup.
     */
    static Storage storage(CsiVolume volume, @Nullable Field<Long> fsGroup, @Nullable Integer usualMode) {
        Map<String, String> options = options(volume);
        if (options.containsKey("noperm")) {
            Cause why = Cause.derived("with the mount option noperm, the SMB server alone decides on access");
            return Storage.opaque(Backing.Nature.FIXED, why, FsGroupHandling.of(FsGroupHandling.Effect.DELEGATED, why));
        } else if (usualMode != null) {
            options.putIfAbsent("dir_mode", Mode.octal(usualMode));
            options.putIfAbsent("file_mode", Mode.octal(usualMode));
        }
        Long uid = options.containsKey("uid") ? number(options.get("uid"), 10) : Long.valueOf(0);
        Long gid = options.containsKey("gid") ? number(options.get("gid"), 10) : Long.valueOf(0);
        Cause fixed = Cause.written(
                        "on an SMB share, the mount options uid, gid, dir_mode and file_mode fix what every file shows",
                        volume.at())
                .graded(Evidence.DERIVED);
        Inode root = Inode.of(new Stat(Stat.Type.DIRECTORY, mode(options.get("dir_mode")), uid, gid), fixed);
        Inode files = Inode.of(new Stat(Stat.Type.FILE, mode(options.get("file_mode")), uid, gid), fixed);
        if (options.containsKey("gid")) {
            FsGroupHandling overruled = FsGroupHandling.ignored(
                    Cause.derived("the mount option gid= outranks fsGroup"),
                    "ask the storage admin to drop the mount option gid="
                            + (root.stat().mode().hasAll(GROUP_BITS) == Truth.YES
                                    ? ", or add that group to supplementalGroups"
                                    : " and to open dir_mode to the group"));
            return new Storage(Backing.Nature.FIXED, root, files, overruled, null);
        }
        Cause delegated = Cause.derived("the SMB driver mounts the share with the fsGroup as gid="
                + (usualMode == null ? ", and opens the modes to that group" : ""));
        if (fsGroup != null) {
            int opened = usualMode == null ? GROUP_BITS : 0;
            root = shared(
                    root,
                    fsGroup,
                    mode -> options.containsKey("dir_mode") ? mode.set(opened) : Mode.of(0775),
                    delegated);
            files = shared(
                    files,
                    fsGroup,
                    mode -> options.containsKey("file_mode") ? mode.set(opened) : Mode.of(0774),
                    delegated);
        }
        return new Storage(
                Backing.Nature.FIXED,
                root,
                files,
                FsGroupHandling.of(FsGroupHandling.Effect.DELEGATED, delegated),
                null);
    }

    private static Map<String, String> options(CsiVolume volume) {
        Map<String, String> options = new HashMap<>();
        for (String option : String.join(",", volume.mountOptions()).split(",", -1)) {
            String[] parts = option.strip().split("=", 2);
            options.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return options;
    }

    private static Inode shared(Inode inode, Field<Long> fsGroup, UnaryOperator<Mode> mode, Cause cause) {
        return inode.because(List.of(FsGroupPass.asked(fsGroup)))
                .change(stat -> stat.withGid(fsGroup.value()).withMode(mode.apply(stat.mode())), cause);
    }

    private static Mode mode(@Nullable String option) {
        Long bits = option != null && option.startsWith("0") ? number(option, 8) : null;
        return bits == null || bits > 07777 ? Mode.UNKNOWN : Mode.of(bits.intValue());
    }

    private static @Nullable Long number(@Nullable String text, int radix) {
        return text != null && text.matches(radix == 8 ? "[0-7]{1,6}" : "[0-9]{1,10}")
                ? Long.valueOf(text, radix)
                : null;
    }
}
