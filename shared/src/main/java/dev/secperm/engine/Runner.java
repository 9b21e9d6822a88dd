package dev.secperm.engine;

import dev.secperm.evidence.Lists;
import dev.secperm.image.ImageReader;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs work on the engine, has what it missed fetched, and runs it again until it misses nothing. One command uses it, from one thread. */
public final class Runner {
    /** The number of items that run first. They fetch what all items share, which saves the others several runs. */
    private static final int WARM_UP = 10;

    private final Fetcher fetcher;
    private Engine engine;

    public Runner(Engine engine, Fetcher fetcher) {
        this.engine = engine;
        this.fetcher = fetcher;
    }

    /** For work that must not run twice, such as asking the user. It sees only what earlier work has had fetched. */
    public Engine asFetched() {
        return engine;
    }

    /** A runner for the world that has these new or edited objects too. */
    public Runner with(List<Resource> objects) {
        return new Runner(engine.with(objects), fetcher);
    }

    /** A runner for the same world under another release. */
    public Runner upgraded(KubernetesVersion version) {
        return new Runner(engine.on(engine.snapshot().upgraded(version)), fetcher);
    }

    /** A runner that gets its images from elsewhere. */
    public Runner reading(ImageReader reader) {
        Assumptions assumed = engine.assumptions();
        return new Runner(new Engine(engine.snapshot(), assumed.reading(reader), engine.observations()), fetcher);
    }

    public void observe(Observations observations) {
        engine = new Engine(engine.snapshot(), engine.assumptions(), observations);
    }

    public <T> T run(Function<Engine, T> work) {
        return runEach(List.of(work), 2, (current, only) -> only.apply(current)).get(0);
    }

    /** Only the items that missed something are run again. From {@code worthThreads} items on they run side by side. */
    public <S, T> List<T> runEach(List<S> items, int worthThreads, BiFunction<Engine, S, T> work) {
        return engine.assumptions().kyverno().inBatches(() -> fetching(items, worthThreads, work));
    }

    private <S, T> List<T> fetching(List<S> items, int worthThreads, BiFunction<Engine, S, T> work) {
        if (fetcher == Fetcher.NONE) {
            return Lists.mapSideBySide(items, worthThreads, item -> work.apply(engine, item));
        } else if (items.size() > WARM_UP * WARM_UP) {
            fetching(items.subList(0, WARM_UP), worthThreads, work);
        }
        Map<Integer, T> results = new TreeMap<>();
        List<Integer> pending = IntStream.range(0, items.size()).boxed().toList();
        while (!pending.isEmpty()) {
            List<Snapshot.Traced<T>> round = Lists.mapSideBySide(
                    pending,
                    worthThreads,
                    index -> engine.snapshot().trace(snapshot -> work.apply(engine.on(snapshot), items.get(index))));
            Set<Query> missed = new LinkedHashSet<>();
            List<Integer> again = new ArrayList<>();
            for (int i = 0; i < round.size(); i++) {
                Set<Query> its = round.get(i).trace().missed();
                missed.addAll(its);
                if (its.isEmpty()) {
                    results.put(pending.get(i), round.get(i).value());
                } else {
                    again.add(pending.get(i));
                }
            }
            engine = missed.isEmpty() ? engine : engine.on(fetcher.fetch(engine.snapshot(), missed));
            pending = again;
        }
        return List.copyOf(results.values());
    }
}
