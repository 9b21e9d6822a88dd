package dev.secperm.finding;

/** What to do about a finding. The kind shows when two findings are one mistake. */
public record Cure(Change change, String help) {
    public enum Change {
        SET_FS_GROUP,
        WRITE_OCTAL,
        OTHER
    }

    public static Cure of(String help) {
        return new Cure(Change.OTHER, help);
    }
}
