package dev.secperm.knowledge;

import dev.secperm.manifest.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code drivers.yaml}: a storage driver or provisioner as its makers ship it. */
public record KnownDriver(
        List<String> names,
        Habit habit,
        @Nullable String fsGroupPolicy,
        @Nullable String fsType,
        @Nullable Integer newRoot,
        @Nullable Integer fileMode,
        @Nullable Integer smbMode,
        @Nullable Integer sharedRoot,
        @Nullable String groupAttribute,
        boolean remote,
        String source) {

    public static final List<KnownDriver> ALL = Table.load("drivers.yaml", KnownDriver::of);

    public enum Habit {
        /** Leaves fsGroup to the kubelet. */
        CSI,
        /** Turns fsGroup into SMB mount options. */
        SMB,
        /** Takes fsGroup from the kubelet and applies it in its own way. */
        DELEGATED,
        /** Provisions hostPath volumes, or local ones where a claim or class asks for that. */
        HOSTPATH,
        /** Provisions local volumes. */
        LOCAL,
        /** Provisions NFS volumes. */
        NFS
    }

    public static @Nullable KnownDriver find(String name) {
        return ALL.stream()
                .filter(driver -> Glob.any(driver.names, name))
                .findFirst()
                .orElse(null);
    }

    private static KnownDriver of(Mapping row) {
        return new KnownDriver(
                row.texts("names"),
                Table.constant(row, "kind", Habit.CSI),
                row.text("fsGroupPolicy"),
                row.text("fsType"),
                Table.octal(row, "newRoot"),
                Table.octal(row, "fileMode"),
                Table.octal(row, "smbMode"),
                Table.octal(row, "sharedRoot"),
                row.text("groupAttribute"),
                row.isTrue("remote"),
                row.requiredText("source", "a driver").value());
    }
}
