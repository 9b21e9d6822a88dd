package dev.secperm.knowledge;

import dev.secperm.evidence.Evidence;
import dev.secperm.manifest.Mapping;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one program demands of one of its files. docs/tables.md describes the columns. */
public record FileRule(
        String id,
        String role,
        Locator locator,
        Scope scope,
        List<Demand> accepts,
        List<Demand> parents,
        Set<Trait> traits,
        String outcome,
        String cure,
        String waiver,
        Pattern startsEmptyIn,
        @Nullable Pattern complaint,
        @Nullable Pattern notEmptyComplaint) {

    public enum Trait {
        DIRECTORY("directory"),
        WRITES("writes"),
        CREATES("creates"),
        SCRATCH("scratch"),
        STARTS_EMPTY("startsEmpty"),
        ONLY_UNPRIVILEGED("onlyUnprivileged"),
        REFUSES_LINK("refusesLink"),
        PARENTS_END_AT_HOME("parentsEndAtHome"),
        WARNS_ONLY("warnsOnly"),
        ONLY_AS_ROOT("onlyAsRoot"),
        READS_AS_ROOT("readsAsRoot"),
        BY_WORKER("byWorker"),
        OFTEN_LINK("oftenLink");

        private final String column;

        Trait(String column) {
            this.column = column;
        }
    }

    /** When the rule applies. {@code alone} grades it where only the file is seen, and is null if that is not enough. */
    public record Scope(
            @Nullable Evidence alone,
            Locator telltale,
            List<String> when,
            List<String> unless,
            @Nullable String since,
            @Nullable String doubt,
            List<String> doubtUnless,
            @Nullable String doubtIfReadOnly) {}

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether the program cares that the file is its own. */
    public boolean wantsOwnership() {
        return accepts.stream().anyMatch(demand -> demand.owner() == Demand.Who.SELF);
    }

    static FileRule of(Mapping row) {
        Locator locator = Locator.of(row);
        Scope scope = new Scope(
                row.has("alone") ? Table.constant(row, "alone", Evidence.SUSPECTED) : null,
                locator.telltale(row.texts("telltale")),
                row.texts("when"),
                row.texts("unless"),
                row.text("since"),
                row.text("doubt"),
                row.texts("doubtUnless"),
                row.text("doubtIfReadOnly"));
        return new FileRule(
                row.requiredText("id", "a file rule").value(),
                row.requiredText("role", "a file rule").value(),
                locator,
                scope,
                row.mappings("accepts").stream().map(Demand::of).toList(),
                row.mappings("parents").stream().map(Demand::of).toList(),
                Arrays.stream(Trait.values())
                        .filter(trait -> row.isTrue(trait.column))
                        .collect(Collectors.toUnmodifiableSet()),
                row.text("outcome", "will fail"),
                row.text("cure", ""),
                row.text("waiver", ""),
                Pattern.compile(row.text("startsEmptyIn", "")),
                message(row, "complaint"),
                message(row, "notEmptyComplaint"));
    }

    private static @Nullable Pattern message(Mapping row, String column) {
        String text = row.text(column);
        return text == null ? null : Pattern.compile(text.replace("PATH", "([^\\s\"'\\\\]{1,255})"));
    }
}
