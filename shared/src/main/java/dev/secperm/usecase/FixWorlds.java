package dev.secperm.usecase;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.Repair;
import dev.secperm.report.Report;
import dev.secperm.source.ClusterObjects;
import dev.secperm.source.Draft;
import dev.secperm.source.Source;
import dev.secperm.source.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** {@code fix}, for every world in turn. Each sees the files as the fixes of those before it leave them. */
public record FixWorlds(Worlds worlds, FixOptions options, Draft start) {
    /** One world's plan, with the use case that can judge its outcome. */
    public record Part(World world, FixAll fixer, FixPlan plan) {}

    /** The texts are edited only if the draft is asked for. */
    public record Result(List<Part> parts, Lazy<Draft> draft) {}

    /** With a chooser, a person decides on each fix. Without, all are chosen, or all that are safe. */
    public Result plan(boolean onlySafe, BiFunction<Source, Draft, Repair.@Nullable Chooser> choosers) {
        List<Part> parts = new ArrayList<>();
        Lazy<Draft> latest = new Lazy<>(() -> start);
        for (World world : worlds.all()) {
            Draft draft = latest.get();
            FixAll fixer = fixer(world, draft);
            Report before = fixer.after(List.of());
            Repair.Chooser chooser = choosers.apply(world.in(draft), draft);
            if (worlds.isExact(world)) {
                FixPlan plan = fixer.plan(before, onlySafe, chooser);
                parts.add(new Part(world, fixer, plan));
                latest = new Lazy<>(() -> Lists.any(plan.chosen(), Repair::changes)
                        ? world.in(draft)
                                .place(plan.chosen(), draft)
                                .findFirst()
                                .orElseThrow()
                        : draft);
            } else {
                Placement placement = new Placement(worlds, world, draft);
                Placement.Placed proposed = placement.settle(fixer, before, null);
                boolean narrower = chooser != null
                        || (onlySafe && !proposed.repairs().stream().allMatch(FixAll::allSafe));
                Placement.Placed chosen = narrower
                        ? placement.settle(chooser == null ? fixer.with(options.onlySafe()) : fixer, before, chooser)
                        : proposed;
                List<FixPlan.Note> notes = withDetours(
                        fixer.notes(before, proposed.repairs(), chosen.repairs()), fixer, before, world.in(draft));
                parts.add(new Part(world, fixer, new FixPlan(before, proposed.repairs(), chosen.repairs(), notes)));
                latest = new Lazy<>(chosen::draft);
            }
        }
        return new Result(parts, latest);
    }

    /** The options under which a help line names the fix that {@code fix} would make. */
    public FixOptions forHelp(World world, Report report) {
        if (worlds.isExact(world) || !hasWork(report)) {
            return options;
        }
        Placement placement = new Placement(worlds, world, start);
        FixAll fixer = fixer(world, start);
        placement.settle(fixer, fixer.after(List.of()), null);
        return options.within(placement);
    }

    public FixAll fixer(World world, Draft draft) {
        Worlds.Reading reading = worlds.read(world, draft);
        FixAll fixer = new FixAll(reading.runner(), reading.input(), options);
        return world.source() instanceof ClusterObjects ? fixer.ofOwners() : fixer;
    }

    private static boolean hasWork(Report report) {
        return report.withinReachOfFixes()
                .findings()
                .anyMatch(entry -> entry.finding().worthFixing());
    }

    /** For each unfixed finding, adds the fix that would cure it if the object were a plain manifest. */
    private static List<FixPlan.Note> withDetours(
            List<FixPlan.Note> notes, FixAll fixer, Report before, Source source) {
        if (!Lists.any(notes, note -> note instanceof FixPlan.Note.Unfixed)) {
            return notes;
        }
        List<Fix> possible = fixer.plan(before, false, null).proposed().stream()
                .flatMap(repair -> repair.fixes().stream())
                .toList();
        return Lists.map(
                notes,
                note -> possible.stream()
                        .filter(fix -> note instanceof FixPlan.Note.Unfixed left
                                && fix.about().identity().equals(left.object().identity())
                                && fix.finding().key().equals(left.finding().key()))
                        .<FixPlan.Note>map(
                                fix -> new FixPlan.Note.Unplaced(fix, source.detour(fix.before(), fix.after())))
                        .findFirst()
                        .orElse(note));
    }
}
