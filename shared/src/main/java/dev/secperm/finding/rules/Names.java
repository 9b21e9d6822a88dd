package dev.secperm.finding.rules;

import java.util.Collection;
import java.util.stream.Collectors;

/** Lists names in a sentence. */
final class Names {
    private static final int MOST_SHOWN = 6;

    private Names() {}

    static String of(Collection<String> names) {
        if (names.isEmpty()) {
            return "nothing";
        }
        String shown = names.stream().limit(MOST_SHOWN).collect(Collectors.joining(", "));
        return names.size() > MOST_SHOWN ? shown + " and " + (names.size() - MOST_SHOWN) + " more" : shown;
    }
}
