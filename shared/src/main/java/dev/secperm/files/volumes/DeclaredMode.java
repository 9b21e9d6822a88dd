package dev.secperm.files.volumes;

import dev.secperm.files.access.Mode;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code defaultMode} and {@code mode} fields of a volume. */
public final class DeclaredMode {
    private static final Set<String> TYPES = Set.of("secret", "configMap", "downwardAPI", "projected");
    private static final List<String> SOURCES = List.of(
            "secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate");

    private DeclaredMode() {}

    public static boolean takenBy(Volume volume) {
        return TYPES.contains(volume.type());
    }

    public static List<Field<Long>> allOf(Volume volume, KubernetesVersion version) {
        List<Field<Long>> modes = new ArrayList<>();
        // The token that admission adds has no node, and no mode.
        if (takenBy(volume) && volume.node() != Mapping.EMPTY) {
            Optional.ofNullable(volume.source().number("defaultMode")).ifPresent(modes::add);
            items(volume)
                    .forEach(item -> Optional.ofNullable(item.number("mode")).ifPresent(modes::add));
        }
        if (volume.type().equals("emptyDir") && version.atLeast(37)) {
            Optional.ofNullable(volume.source().number("mode")).ifPresent(modes::add);
        }
        modes.removeIf(mode -> !mode.known());
        return modes;
    }

    /** The sources of a projected volume, such as its {@code secret} and {@code configMap} entries. */
    public static List<Mapping> projections(Volume volume) {
        List<Mapping> projections = new ArrayList<>();
        for (Mapping source : volume.source().mappings("sources")) {
            for (String kind : SOURCES) {
                if (source.has(kind)) {
                    projections.add(source.mapping(kind));
                }
            }
        }
        return projections;
    }

    public static List<Mapping> items(Volume volume) {
        List<Mapping> items = new ArrayList<>(volume.source().mappings("items"));
        projections(volume).forEach(projection -> items.addAll(projection.mappings("items")));
        return items;
    }

    /** The mode that a field asks for; null for any other field, and for a mode that was not meant as it is written. */
    public static @Nullable Mode asked(@Nullable Field<?> field) {
        if (field == null
                || !(field.value() instanceof Long bits)
                || !(field.name().equals("mode") || field.name().equals("defaultMode"))) {
            return null;
        }
        Field<Long> mode = new Field<>(field.name(), bits, field.spelling(), field.at());
        return valid(mode) && meantAsOctal(mode) == null ? Mode.of(bits.intValue()) : null;
    }

    public static boolean valid(Field<Long> mode) {
        return mode.value() >= 0 && mode.value() <= 0777;
    }

    /**
     * The mode that a decimal number was evidently meant to be, or null. Its digits must read as a sensible mode, in
     * which the owner may read and nobody may do more than the owner.
     */
    public static @Nullable Integer meantAsOctal(Field<Long> mode) {
        String digits = Long.toString(mode.value());
        boolean decimal = !mode.spelling().startsWith("0") && !mode.spelling().startsWith("+0");
        if (!decimal || digits.length() != 3 || digits.indexOf('8') >= 0 || digits.indexOf('9') >= 0) {
            return null;
        }
        int meant = Integer.parseInt(digits, 8);
        // 504 and 511 are how an API server prints 0770 and 0777.
        boolean printedForm = mode.value() == 0770 || mode.value() == 0777;
        return sensible(meant) && !printedForm ? meant : null;
    }

    private static boolean sensible(int mode) {
        int owner = mode >> 6;
        return owner >= 4 && ((mode >> 3 | mode) & 7 & ~owner) == 0;
    }

    /** An emptyDir may be sticky too. */
    public static int highest(Volume volume) {
        return volume.type().equals("emptyDir") ? 01777 : 0777;
    }

    public static boolean valid(Field<Long> mode, Volume volume) {
        return mode.value() >= 0 && mode.value() <= highest(volume);
    }
}
