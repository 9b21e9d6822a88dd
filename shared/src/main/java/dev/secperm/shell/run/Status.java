package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import java.util.List;

/**
 * A command's exit status. A call is named by the number that the {@link Machine} gave it.
 *
 * @param needs the calls whose failure makes this fail
 * @param against the calls whose failure makes this succeed, as in {@code ! test -w /data}
 * @param hoped whether the command is expected to succeed, as {@code mkdir} is and {@code grep} is not
 */
public record Status(Truth success, List<Integer> needs, List<Integer> against, boolean hoped) {
    public static final Status OK = of(Truth.YES);
    public static final Status UNKNOWN = of(Truth.UNKNOWN);

    /** Keeps the cost of a very long chain linear. */
    private static final int MOST_CALLS = 2000;

    public static Status of(Truth success) {
        return new Status(success, List.of(), List.of(), success == Truth.YES);
    }

    public static Status ofCall(int call, Truth success, boolean hoped) {
        return new Status(success, List.of(call), List.of(), hoped);
    }

    Status not() {
        return new Status(success.not(), /* needs= */ against, /* against= */ needs, false);
    }

    public Status and(Status other) {
        return new Status(success.and(other.success), latest(needs, other.needs), List.of(), hoped && other.hoped);
    }

    Status or(Status other) {
        return not().and(other.not()).not();
    }

    /** The status of one of two branches. */
    Status either(Status other) {
        return new Status(
                Truth.UNKNOWN.choose(success, other.success),
                latest(needs, other.needs),
                List.of(),
                hoped && other.hoped);
    }

    Status needing(List<Integer> calls) {
        return new Status(success, latest(calls, needs), against, hoped);
    }

    private static List<Integer> latest(List<Integer> first, List<Integer> second) {
        List<Integer> both = Lists.join(first, second);
        return both.size() > MOST_CALLS ? both.subList(both.size() - MOST_CALLS, both.size()) : both;
    }
}
