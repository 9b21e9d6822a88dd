package dev.secperm.fix;

/** Bounds the search on one workload. An ordinary fix takes a few dozen trials. */
final class TrialBudget {
    private static final int MOST_TRIALS = 5000;

    static final String SPENT = "secperm stopped looking for a cure after " + MOST_TRIALS
            + " trials on this workload, so there may be one.";

    private int used;

    boolean take() {
        return used++ < MOST_TRIALS;
    }

    boolean spent() {
        return used >= MOST_TRIALS;
    }
}
