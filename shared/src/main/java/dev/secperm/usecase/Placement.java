package dev.secperm.usecase;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Fix;
import dev.secperm.fix.Reach;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.source.Draft;
import dev.secperm.source.Source;
import dev.secperm.source.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the fixes that one world's source can take. A fix that fails when it is rendered is barred, and the search goes on to the next. */
final class Placement implements Reach {
    private static final int MOST_ROUNDS = 4;

    /** Repairs, one for each subject, and the draft that makes them. */
    record Placed(List<Repair> repairs, Draft draft) {}

    private final Worlds worlds;
    private final World world;
    private final Draft base;
    private final Source source;
    private final List<Mapping> barred = new ArrayList<>();
    private boolean safeOnly;

    Placement(Worlds worlds, World world, Draft base) {
        this.worlds = worlds;
        this.world = world;
        this.base = base;
        this.source = world.in(base);
    }

    @Override
    public boolean allows(Resource object, Mapping body) {
        return !Lists.any(barred, other -> Nodes.same(other, body))
                && source.reaches(object, body)
                && (!safeOnly || source.costs(object, body).isEmpty());
    }

    Placed settle(FixAll unbound, Report before, Repair.@Nullable Chooser chooser) {
        FixAll fixer = unbound.with(unbound.options().within(this));
        safeOnly = unbound.options().safeOnly();
        Placed placed = null;
        for (int round = 1; placed == null; round++) {
            List<Repair> repairs = fixer.ofWorkloads(before, chooser);
            placed = place(repairs);
            if (placed == null) {
                Placed part = oneByOne(repairs);
                placed = round == MOST_ROUNDS || chooser != null ? part : null;
            }
        }
        // A change of accounts spans several objects, and is made whole or not at all.
        List<Repair> bound = safeOnly ? placed.repairs : fixer.withBindings(placed.repairs, before, chooser);
        return bound == placed.repairs ? placed : Objects.requireNonNullElse(place(bound), placed);
    }

    /** Keeps each repair's fixes up to the first that fails, and bars that one. */
    private Placed oneByOne(List<Repair> repairs) {
        List<Repair> kept = new ArrayList<>(Lists.map(repairs, repair -> first(repair, 0)));
        Placed placed = new Placed(List.copyOf(kept), base);
        for (int i = 0; i < repairs.size(); i++) {
            Repair repair = repairs.get(i);
            for (int count = 1; count <= repair.fixes().size(); count++) {
                Repair earlier = kept.set(i, first(repair, count));
                Placed more = place(List.copyOf(kept));
                if (more == null) {
                    barred.add(repair.fixes().get(count - 1).after());
                    kept.set(i, earlier);
                    break;
                }
                placed = more;
            }
        }
        return placed;
    }

    private static Repair first(Repair repair, int count) {
        List<Fix> fixes = repair.fixes();
        return count == fixes.size()
                ? repair
                : new Repair(
                        repair.original(),
                        count == 0
                                ? repair.original().body()
                                : fixes.get(count - 1).after(),
                        fixes.subList(0, count),
                        Lists.join(Lists.map(fixes.subList(count, fixes.size()), Fix::finding), repair.left()),
                        List.of());
    }

    private @Nullable Placed place(List<Repair> repairs) {
        Rerender.Proved proved = new Rerender(worlds, world, repairs, base).best();
        return proved == null || (safeOnly && !proved.sideEffects().isEmpty())
                ? null
                : new Placed(Lists.map(repairs, repair -> withCosts(repair, proved.sideEffects())), proved.draft());
    }

    private Repair withCosts(Repair repair, List<String> sideEffects) {
        List<Fix> fixes = Lists.map(repair.fixes(), fix -> {
            Fix costed = fix;
            for (String cost : Lists.join(sideEffects, source.costs(repair.original(), repair.body()))) {
                costed = costed.risks().contains(cost) ? costed : costed.withRisk(cost);
            }
            return costed;
        });
        return new Repair(repair.original(), repair.body(), fixes, repair.left(), repair.additions());
    }
}
