package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.fix.cures.Cures;
import dev.secperm.fix.cures.Edit;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plans that a search has yet to try: the mildest first, then the shortest, then the oldest. */
final class PlanQueue {
    /** A finding that an earlier edit brought up, and that a later one must cure. */
    record SideEffect(WorkloadReport report, Finding finding) {}

    /** Edits that are made in turn. A plan is {@code deferred} once it is known to work only on an assumption. */
    record Plan(List<Edit> edits, List<SideEffect> sideEffects, boolean deferred) {
        static final Plan EMPTY = new Plan(List.of(), List.of(), false);

        Plan then(Edit edit) {
            return new Plan(Lists.plus(edits, edit), sideEffects, false);
        }

        Plan causing(SideEffect effect) {
            return new Plan(edits, Lists.plus(sideEffects, effect), deferred);
        }

        Edit last() {
            return edits.get(edits.size() - 1);
        }

        List<Edit.Method> methods() {
            return Lists.map(edits, Edit::method);
        }

        Edit.Method worst() {
            return Collections.max(methods());
        }

        /** A mode that works only for a guessed user or group yields to an fsGroup, which works for any. */
        private Edit.Method rank() {
            return deferred && worst() == Edit.Method.MODE ? Edit.Method.ADD_FS_GROUP : worst();
        }
    }

    private record Queued(Plan plan, Edit.Method rank, int order) {}

    private static final Comparator<Queued> TURN = Comparator.comparing(Queued::rank)
            .thenComparingInt((Queued queued) -> queued.plan.edits.size())
            .thenComparingInt(Queued::order);

    private final Queue<Queued> queue = new PriorityQueue<>(TURN);
    private final List<Supplier<List<Plan>>> copies = new ArrayList<>();
    private int added;

    /** Queues the plan with each further edit. Copies are costly to write and seldom needed, so they wait for their turn. */
    void extend(Plan plan, Function<Cures.Tier, List<Edit>> edits) {
        edits.apply(Cures.Tier.IN_PLACE).forEach(edit -> add(plan.then(edit)));
        copies.add(() -> Lists.map(edits.apply(Cures.Tier.COPY), plan::then));
    }

    void add(Plan plan) {
        queue.add(new Queued(plan, plan.rank(), added++));
    }

    /** Null if none is left. */
    @Nullable
    Plan next() {
        if (queue.isEmpty() || queue.element().rank.compareTo(Edit.Method.SEEDED_COPY) >= 0) {
            copies.forEach(plans -> plans.get().forEach(this::add));
            copies.clear();
        }
        return queue.isEmpty() ? null : queue.remove().plan;
    }
}
