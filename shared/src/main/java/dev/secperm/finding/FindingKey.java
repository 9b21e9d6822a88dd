package dev.secperm.finding;

import org.jspecify.annotations.Nullable;

/**
 * What stays the same when ids, modes or wording change, but the trouble remains.
 *
 * @param place a path, or else a volume
 * @param detail tells apart the findings of one type and place, such as the field that is misplaced
 */
public record FindingKey(
        FindingType type,
        @Nullable String container,
        @Nullable String place,
        Object detail) {
    @Override
    public String toString() {
        return type + " " + container + " " + place + (detail.equals("") ? "" : " " + detail);
    }
}
