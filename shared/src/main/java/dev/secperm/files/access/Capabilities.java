package dev.secperm.files.access;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The capabilities that bear on files. They help uid 0 only: any other process loses them at exec. */
public record Capabilities(Truth dacOverride, Truth dacReadSearch, Truth fowner, Truth chown) {
    public static final Capabilities DEFAULT = new Capabilities(Truth.YES, Truth.NO, Truth.YES, Truth.YES);
    public static final String LOW_PORTS = "NET_BIND_SERVICE";

    /** In the order of their bits. */
    private static final List<String> NAMES = List.of(
            ("CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP LINUX_IMMUTABLE NET_BIND_SERVICE NET_BROADCAST"
                            + " NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN SYS_BOOT SYS_NICE"
                            + " SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE MAC_ADMIN SYSLOG"
                            + " WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE")
                    .split(" ", -1));

    private static final Set<String> OF_CRI_O =
            Set.of("CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", LOW_PORTS, "SETGID", "SETPCAP", "SETUID");
    private static final Set<String> OF_CONTAINERD_ALONE =
            Set.of("MKNOD", "NET_RAW", "SETFCAP", "SYS_CHROOT", "AUDIT_WRITE");

    static final Capabilities NONE = new Capabilities(Truth.NO, Truth.NO, Truth.NO, Truth.NO);
    private static final Capabilities ALL = new Capabilities(Truth.YES, Truth.YES, Truth.YES, Truth.YES);

    public static Capabilities of(Mapping securityContext) {
        if (securityContext.isTrue("privileged")) {
            return ALL;
        }
        Mapping capabilities = securityContext.mapping("capabilities");
        if (capabilities.fields().isEmpty()) {
            return DEFAULT;
        }
        List<String> add = upperCase(capabilities.textFields("add"));
        List<String> drop = upperCase(capabilities.textFields("drop"));
        return new Capabilities(
                held("DAC_OVERRIDE", true, add, drop),
                held("DAC_READ_SEARCH", false, add, drop),
                held("FOWNER", true, add, drop),
                held("CHOWN", true, add, drop));
    }

    public static Truth maySwitchUser(Mapping securityContext) {
        return holds(securityContext, "SETUID", true).and(holds(securityContext, "SETGID", true));
    }

    public static Truth holds(Mapping securityContext, String name, boolean byDefault) {
        Mapping capabilities = securityContext.mapping("capabilities");
        return Truth.of(securityContext.isTrue("privileged"))
                .or(held(
                        name,
                        byDefault,
                        upperCase(capabilities.textFields("add")),
                        upperCase(capabilities.textFields("drop"))));
    }

    /** The names of those that are certainly held. */
    public List<String> names() {
        List<String> names = List.of("CHOWN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER");
        List<Truth> held = List.of(chown, dacOverride, dacReadSearch, fowner);
        return names.stream()
                .filter(name -> held.get(names.indexOf(name)) == Truth.YES)
                .toList();
    }

    /** CRI-O takes {@code CAP_CHOWN} for {@code CHOWN} and containerd does not; where that matters, it is unknown. */
    private static Truth held(String name, boolean byDefault, List<String> add, List<String> drop) {
        String prefixed = "CAP_" + name;
        boolean base = !drop.contains("ALL") && (byDefault || add.contains("ALL"));
        boolean containerd = (base || add.contains(name)) && !drop.contains(name);
        boolean crio = (containerd || add.contains(prefixed)) && !drop.contains(name) && !drop.contains(prefixed);
        return containerd == crio ? Truth.of(crio) : Truth.UNKNOWN;
    }

    private static List<String> upperCase(List<Field<String>> names) {
        return Lists.map(names, name -> name.value().toUpperCase(Locale.ROOT));
    }

    /** The capabilities in a file's bit mask that the container certainly lacks. */
    public static List<String> lacking(long bits, Mapping securityContext, boolean onCriO) {
        return bits == 0
                ? List.of()
                : IntStream.range(0, NAMES.size())
                        .filter(bit -> (bits >> bit & 1) != 0)
                        .mapToObj(NAMES::get)
                        .filter(name -> holds(
                                        securityContext,
                                        name,
                                        OF_CRI_O.contains(name) || (!onCriO && OF_CONTAINERD_ALONE.contains(name)))
                                == Truth.NO)
                        .toList();
    }
}
