package dev.secperm.evidence;

import java.util.List;
import java.util.Locale;

/** Something that is not known, and that a fact rests on. Two are the same if their premise and its subjects are. */
public record Condition(Premise premise, List<Object> about) {
    /** Completes "if ...". */
    public String text() {
        return String.format(Locale.ROOT, premise.wording(), about.toArray());
    }

    public static String text(List<Condition> all) {
        return String.join(" and ", Lists.map(all, Condition::text));
    }
}
