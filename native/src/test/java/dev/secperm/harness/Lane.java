package dev.secperm.harness;

/**
 * The locks that test classes take. Those in one lane run in turn, and the two lanes side by side: the first mostly waits for
 * the cluster, and its tests would see each other's policies.
 */
public final class Lane {
    public static final String CLUSTER = "cluster";
    public static final String OFFLINE = "offline";

    private Lane() {}
}
