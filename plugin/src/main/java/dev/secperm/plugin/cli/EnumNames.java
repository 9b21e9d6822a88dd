package dev.secperm.plugin.cli;

import java.util.Locale;

/** Spells an enum constant as the command line does: in lower case, with dashes. */
final class EnumNames {
    private EnumNames() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
