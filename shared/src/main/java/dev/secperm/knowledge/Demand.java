package dev.secperm.knowledge;

import dev.secperm.manifest.Mapping;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One case of a program's check: for a file of this owner and group, some bits must be clear and others set. */
public record Demand(
        Who owner,
        Who group,
        boolean sticky,
        int forbids,
        int requires,
        @Nullable Integer exactly) {
    public enum Who {
        ANY,
        SELF,
        ROOT
    }

    static Demand of(Mapping row) {
        return new Demand(
                Table.constant(row, "owner", Who.ANY),
                Table.constant(row, "group", Who.ANY),
                row.isTrue("sticky"),
                Objects.requireNonNullElse(Table.octal(row, "forbids"), 0),
                Objects.requireNonNullElse(Table.octal(row, "requires"), 0),
                Table.octal(row, "exactly"));
    }
}
