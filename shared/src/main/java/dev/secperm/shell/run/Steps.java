package dev.secperm.shell.run;

import dev.secperm.evidence.Budget;
import java.util.function.Supplier;

/** Bounds the work on all scripts of one container. */
public final class Steps {
    private static final int MOST = 200_000;
    private static final int DEEPEST = 200;

    /** The scripts are longer, or nested more deeply, than is followed. */
    public static final class Spent extends RuntimeException {
        Spent() {
            super(null, null, false, false);
        }
    }

    private final Budget budget;
    private int taken;
    private int depth;

    public Steps(Budget budget) {
        this.budget = budget;
    }

    public void take(int steps) {
        budget.spend(Math.min(steps, MOST - taken));
        taken += steps;
        if (taken > MOST) {
            throw new Spent();
        }
    }

    public <T> T nested(Supplier<T> work) {
        if (++depth > DEEPEST) {
            taken = MOST;
        }
        take(1);
        T result = work.get();
        depth--;
        return result;
    }
}
