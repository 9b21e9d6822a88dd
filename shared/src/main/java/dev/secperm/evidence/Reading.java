package dev.secperm.evidence;

import java.util.List;

/**
 * One way to read a partly unknown thing. A thing's readings run from what is certain, through what is assumed, to
 * what is merely possible; each but the first holds on a condition.
 */
public record Reading<T>(T value, Evidence evidence, List<Condition> conditions) {
    public static <T> Reading<T> certain(T value) {
        return new Reading<>(value, Evidence.DERIVED, List.of());
    }

    /** The reading that reports show: assumptions are in it, guesses are not. */
    public static <T> Reading<T> reported(List<Reading<T>> readings) {
        int last = readings.size() - 1;
        while (readings.get(last).evidence == Evidence.SUSPECTED) {
            last--;
        }
        return readings.get(last);
    }

    boolean plain() {
        return evidence == Evidence.DERIVED && conditions.isEmpty();
    }

    public Reading<T> with(T other) {
        return new Reading<>(other, evidence, conditions);
    }

    /** A further reading that also needs this condition. */
    public Reading<T> given(Condition condition, Evidence grade, T other) {
        return new Reading<>(other, evidence.weakest(grade), Lists.plus(conditions, condition));
    }
}
