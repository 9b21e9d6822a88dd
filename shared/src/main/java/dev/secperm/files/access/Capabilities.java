package dev.secperm.files.access;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.Locale;

/** The capabilities that bear on files. They help uid 0 only: any other process loses them at exec. */
public record Capabilities(Truth dacOverride, Truth dacReadSearch, Truth fowner, Truth chown) {
    public static final Capabilities DEFAULT = new Capabilities(Truth.YES, Truth.NO, Truth.YES, Truth.YES);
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
}
