package dev.secperm.usecase;

import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.fix.Repair;
import dev.secperm.fix.Safety;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.source.Counterparts;
import dev.secperm.source.Draft;
import dev.secperm.source.Drift;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.World;
import dev.secperm.source.gitops.Repository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renders a draft, and judges again every world that it changes. */
record Rerender(Worlds worlds, World world, List<Repair> repairs, Draft base) {
    private static final int MOST_NAMED = 3;

    /**
     * A draft that has passed.
     *
     * @param sideEffects what else it changes
     */
    record Proved(Draft draft, List<String> sideEffects) {}

    /** The first way without side effects, or else the first that does no harm. Null if there is none. */
    @Nullable
    Proved best() {
        if (!Lists.any(repairs, Repair::changes)) {
            return new Proved(base, List.of());
        }
        List<Proved> passed = new ArrayList<>();
        try {
            // The later ways cost renderings to find, and are looked for only if they are needed.
            return world.in(base)
                    .place(repairs, base)
                    .map(way -> prove(way, passed))
                    .filter(proved -> proved != null && proved.sideEffects.isEmpty())
                    .findFirst()
                    .orElse(passed.isEmpty() ? null : passed.get(0));
        } catch (BadInputException | RenderException e) {
            return passed.isEmpty() ? null : passed.get(0);
        }
    }

    private @Nullable Proved prove(Draft way, List<Proved> passed) {
        List<String> effects = sideEffects(way);
        if (effects == null) {
            return null;
        }
        passed.add(new Proved(way, effects));
        return passed.get(passed.size() - 1);
    }

    /** Null if the draft does not render, misses its aim or does harm. */
    private @Nullable List<String> sideEffects(Draft draft) {
        List<String> effects = new ArrayList<>();
        try {
            for (World each : worlds.all()) {
                boolean changed = each == world || each.in(draft) != each.in(base);
                if (changed && !holds(each, each.in(draft), effects)) {
                    return null;
                }
            }
        } catch (RenderException e) {
            return null;
        }
        return effects.stream().distinct().toList();
    }

    private boolean holds(World each, Source after, List<String> effects) {
        Source before = each.in(base);
        List<Resource> expected = expected(before.render().objects(), each == world ? repairs : List.of());
        // The second rendering shows which values are random.
        List<List<Resource>> rendered =
                Lists.mapSideBySide(List.<Supplier<List<Resource>>>of(after::objects, before::again), 2, Supplier::get);
        List<@Nullable Resource> found = Counterparts.of(expected, rendered.get(0));
        if (rendered.get(0).size() != expected.size()
                || found.contains(null)
                || after.repeatedKeys() > before.repeatedKeys()) {
            return false;
        }
        List<@Nullable Resource> again = Counterparts.of(before.render().objects(), rendered.get(1));
        List<Resource> actual = new ArrayList<>();
        Map<Integer, List<Difference>> drifts = new TreeMap<>();
        for (int i = 0; i < expected.size(); i++) {
            Resource object = Objects.requireNonNull(found.get(i));
            actual.add(object.withBody((Mapping) Nodes.stamp(expected.get(i).body(), object.body(), null)));
            // What a HelmRelease or the like does is seen in the world that it deploys.
            if (each == world || !Repository.declares(object)) {
                Resource twin = i < again.size() ? again.get(i) : null;
                drifts.put(
                        i,
                        drift(
                                expected.get(i),
                                object,
                                twin == null
                                        ? List.of()
                                        : Drift.between(
                                                before.render().objects().get(i).body(), twin.body())));
            }
        }
        return judge(worlds.read(each, base).runner(), expected, actual, drifts, effects);
    }

    private static List<Difference> drift(Resource expected, Resource actual, List<Difference> random) {
        Set<Pointer> noise = Set.copyOf(Lists.map(random, Difference::path));
        return Lists.filter(Drift.between(expected.body(), actual.body()), leaf -> !noise.contains(leaf.path()));
    }

    private boolean judge(
            Runner runner,
            List<Resource> expected,
            List<Resource> actual,
            Map<Integer, List<Difference>> drifts,
            List<String> effects) {
        Report meant = new Explain(runner).of(expected, expected);
        Report real = new Explain(runner).of(actual, actual);
        if (harms(runner, meant, real)) {
            return false;
        }
        for (Map.Entry<Integer, List<Difference>> drift : drifts.entrySet()) {
            Resource object = expected.get(drift.getKey());
            boolean cured = !drift.getValue().isEmpty()
                    && !FindingDelta.between(findings(meant, object), findings(real, actual.get(drift.getKey())))
                            .cured()
                            .isEmpty();
            List<Difference> extra = Lists.filter(drift.getValue(), leaf -> !(cured && planned(leaf)));
            if (Lists.any(extra, leaf -> leaf.value() == null && !planned(leaf))) {
                return false;
            }
            effects.addAll(extra.isEmpty() ? List.of() : List.of(sentence(object, extra)));
        }
        return true;
    }

    private static boolean harms(Runner runner, Report meant, Report real) {
        return real.errors().size() > meant.errors().size()
                || real.workloads().size() != meant.workloads().size()
                || !FindingDelta.between(ofObjects(meant), ofObjects(real))
                        .harm()
                        .isEmpty()
                || runner.run(engine -> IntStream.range(0, meant.workloads().size())
                        .anyMatch(i -> Safety.harms(
                                engine,
                                meant.workloads().get(i),
                                real.workloads().get(i))));
    }

    /** Whether one of the fixes sets the same field to the same value, in this object or in another. */
    private boolean planned(Difference leaf) {
        return repairs.stream()
                .flatMap(repair -> Drift.between(repair.original().body(), repair.body()).stream())
                .anyMatch(wanted ->
                        wanted.path().last().equals(leaf.path().last()) && Nodes.same(wanted.value(), leaf.value()));
    }

    /** It names fields, and no value, since one may be a credential. */
    private static String sentence(Resource object, List<Difference> extra) {
        List<String> fields = extra.stream()
                .map(leaf -> String.join(".", leaf.path().steps()).replaceFirst("^.*template\\.spec\\.", ""))
                .toList();
        List<String> named = fields.size() <= MOST_NAMED
                ? fields
                : Lists.plus(fields.subList(0, MOST_NAMED), fields.size() - MOST_NAMED + " more");
        return "the same setting also changes " + Lists.inWords(named) + " of "
                + object.ref().display();
    }

    private static List<Resource> expected(List<Resource> objects, List<Repair> repairs) {
        Map<Object, Resource> results = new HashMap<>();
        repairs.forEach(repair -> results.put(repair.original().identity(), repair.result()));
        return Lists.join(
                Lists.map(objects, object -> results.getOrDefault(object.identity(), object)),
                repairs.stream().flatMap(repair -> repair.additions().stream()).toList());
    }

    private static List<Finding> findings(Report report, Resource object) {
        return report.findings()
                .filter(entry -> entry.object().ref().equals(object.ref()))
                .map(Report.Entry::finding)
                .toList();
    }

    private static List<Finding> ofObjects(Report report) {
        return report.objects().stream()
                .flatMap(object -> object.findings().stream())
                .toList();
    }
}
