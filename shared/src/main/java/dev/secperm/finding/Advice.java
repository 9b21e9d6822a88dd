package dev.secperm.finding;

/**
 * What to do about a finding. The kind of change shows when two findings are one mistake.
 *
 * @param help from a rule, only what a manifest cannot do or only its author can decide; else empty until a fix is proved
 */
public record Advice(Change change, String help) {
    public static final Advice BY_FIX = of("");

    public enum Change {
        SET_FS_GROUP,
        WRITE_OCTAL,
        OTHER
    }

    public static Advice of(String help) {
        return new Advice(Change.OTHER, help);
    }
}
