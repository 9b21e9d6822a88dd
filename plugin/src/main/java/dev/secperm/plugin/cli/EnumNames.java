package dev.secperm.plugin.cli;

import java.util.Locale;

/** An enum whose constants are written in lower case, with dashes, on the command line. */
final class EnumNames {
    private EnumNames() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
