package dev.secperm.harness;

/**
 * The locks that test classes take. Classes in one lane run in turn, since cluster tests would see each other's policies.
 * The two lanes run side by side, since cluster tests mostly wait.
 */
public final class Lane {
    public static final String CLUSTER = "cluster";
    public static final String OFFLINE = "offline";

    /** Tests that only run programs in their own namespace read-lock {@link #CLUSTER}, and take one of these. So two run at once. */
    public static final String PROGRAMS = "programs";

    public static final String OTHER_PROGRAMS = "other programs";

    private Lane() {}
}
