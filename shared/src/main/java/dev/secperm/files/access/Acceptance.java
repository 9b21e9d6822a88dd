package dev.secperm.files.access;

import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Demand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program's own check of a file: the first demand that fits the owner decides, and no fit is a refusal. */
public final class Acceptance {
    private Acceptance() {}

    public static Truth of(List<Demand> demands, Credentials process, Stat stat) {
        if (demands.isEmpty()) {
            return Truth.YES;
        }
        return process.forAnyUid(stat, uid -> {
            Truth accepted = Truth.NO;
            for (int i = demands.size() - 1; i >= 0; i--) {
                Demand demand = demands.get(i);
                accepted = fits(demand, uid, process.gid(), stat).choose(met(demand, stat.mode()), accepted);
            }
            return accepted;
        });
    }

    /** The demand that may decide for this file; null if none allows its owner. */
    public static @Nullable Demand deciding(List<Demand> demands, Credentials process, Stat stat) {
        return demands.stream()
                .filter(demand -> fits(demand, process.uid(), process.gid(), stat) != Truth.NO)
                .findFirst()
                .orElse(null);
    }

    private static Truth fits(Demand demand, @Nullable Long uid, @Nullable Long gid, Stat stat) {
        Truth sticky = demand.sticky() ? stat.mode().hasAll(Mode.STICKY) : Truth.YES;
        return is(demand.owner(), uid, stat.uid())
                .and(is(demand.group(), gid, stat.gid()))
                .and(sticky);
    }

    private static Truth is(Demand.Who who, @Nullable Long self, @Nullable Long id) {
        return switch (who) {
            case ANY -> Truth.YES;
            case SELF -> Truth.same(self, id);
            case ROOT -> Truth.same(0L, id);
        };
    }

    private static Truth met(Demand demand, Mode mode) {
        Integer exactly = demand.exactly();
        return exactly == null
                ? mode.hasAny(demand.forbids()).not().and(mode.hasAll(demand.requires()))
                : mode.hasAll(exactly).and(mode.hasAny(0777 & ~exactly).not());
    }
}
