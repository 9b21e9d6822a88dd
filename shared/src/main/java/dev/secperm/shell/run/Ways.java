package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Tracks the ways through one shell process. A way is one sequence of branches: a test whose result is unknown splits
 * it in two. One way is followed at a time, and those that reached a {@code break} or {@code return} wait.
 */
final class Ways {
    private final Steps steps;
    private final boolean startsConditional;
    private final List<State> waiting = new ArrayList<>();
    private final Set<Integer> needed = new LinkedHashSet<>();
    private Truth survives = Truth.YES;
    private boolean mayHaveEnded;
    private int openBranches;

    State state;

    Ways(State state, boolean conditional, Steps steps) {
        this.state = state;
        this.startsConditional = conditional;
        this.steps = steps;
    }

    /**
     * Whether the current command may be skipped. An earlier {@code exit 1} on another way does not count, since the
     * process fails on that way too.
     */
    boolean conditional() {
        return startsConditional || branched();
    }

    private boolean branched() {
        return openBranches > 0 || mayHaveEnded || !waiting.isEmpty();
    }

    State copy() {
        steps.take(1 + state.variables.size() / 8);
        return state.copy();
    }

    /**
     * Takes the branch that a test chooses, or both if its result is unknown. If a branch fails, as in {@code test -w
     * /data || exit 1}, the script is noted to depend on the test's calls.
     */
    void branch(Status test, Runnable ifSuccess, Runnable ifFailure) {
        if (test.success() != Truth.UNKNOWN) {
            boolean succeeded = test.success() == Truth.YES;
            follow(succeeded ? ifSuccess : ifFailure, succeeded ? test.against() : test.needs());
            return;
        }
        State before = copy();
        openBranches++;
        follow(ifSuccess, test.against());
        State first = state;
        state = before;
        follow(ifFailure, test.needs());
        openBranches--;
        if (first.flow == state.flow) {
            state.join(first);
            return;
        }
        boolean firstGoesOn = first.flow.compareTo(state.flow) < 0;
        setAside(firstGoesOn ? state : first);
        state = firstGoesOn ? first : state;
    }

    /**
     * Runs a loop's body or a function, and then joins the ways that left it by one of these flows, such as {@code
     * break}.
     */
    void gather(Set<State.Flow> flows, Runnable body) {
        int earlier = waiting.size();
        body.run();
        List<State> own = waiting.subList(earlier, waiting.size());
        List<State> back = Lists.filter(own, way -> flows.contains(way.flow));
        own.removeIf(way -> flows.contains(way.flow));
        for (State way : back) {
            if (state.flow == State.Flow.ON || flows.contains(state.flow)) {
                state.join(way);
            } else {
                setAside(state);
                state = way;
            }
        }
        state.flow = flows.contains(state.flow) ? State.Flow.ON : state.flow;
    }

    /**
     * Notes that {@code set -e} ends the script if the last command fails. The script is followed further as if the
     * command had worked, so that its other faults show too.
     */
    void stopOnFailure() {
        needed.addAll(state.last.needs());
        Truth success = state.last.success();
        survives = survives.and(branched() ? success.or(Truth.UNKNOWN) : success);
        state.last = Status.OK;
    }

    Outcome outcome() {
        Status last = state.last;
        needed.addAll(last.needs());
        Truth success = survives.and(last.success());
        return new Outcome(
                new Status(mayHaveEnded ? Truth.UNKNOWN : success, List.copyOf(needed), last.against(), last.hoped()),
                mayHaveEnded ? Texts.UNKNOWN : state.output);
    }

    private void follow(Runnable branch, List<Integer> leadHere) {
        branch.run();
        state.last = state.last.success() == Truth.NO ? state.last.needing(leadHere) : state.last;
    }

    private void setAside(State way) {
        if (way.flow != State.Flow.EXIT) {
            waiting.add(way);
            return;
        }
        needed.addAll(way.last.needs());
        survives = survives.and(Truth.UNKNOWN);
        mayHaveEnded |= way.last.success() != Truth.NO;
    }
}
