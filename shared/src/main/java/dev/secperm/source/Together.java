package dev.secperm.source;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Several sources whose objects are judged as one set. One that cannot be rendered gives an error, and spoils no other. */
public final class Together implements Source {
    private static final int MOST_WAYS = 8;

    private final List<Source> sources;
    private final Lazy<List<Rendering>> renderings;

    public Together(List<Source> sources) {
        this.sources = sources;
        this.renderings = new Lazy<>(() -> Lists.mapSideBySide(sources, 3, Together::rendering));
    }

    private static Rendering rendering(Source source) {
        try {
            return source.render();
        } catch (RenderException e) {
            return Rendering.failed(e);
        }
    }

    @Override
    public Rendering render() {
        return renderings.get().stream().reduce(Rendering::plus).orElse(Rendering.NOTHING);
    }

    @Override
    public List<Resource> objects() {
        return sources.stream().flatMap(source -> source.objects().stream()).toList();
    }

    @Override
    public List<Resource> again() {
        return sources.stream().flatMap(source -> source.again().stream()).toList();
    }

    @Override
    public Set<String> files() {
        return sources.stream().flatMap(source -> source.files().stream()).collect(Collectors.toSet());
    }

    @Override
    public long repeatedKeys() {
        return sources.stream().mapToLong(Source::repeatedKeys).sum();
    }

    @Override
    public boolean exact() {
        return sources.stream().allMatch(Source::exact);
    }

    @Override
    public boolean reaches(Resource object, Mapping body) {
        return owner(object).reaches(object, body);
    }

    @Override
    public List<String> costs(Resource object, Mapping body) {
        return owner(object).costs(object, body);
    }

    @Override
    public Detour detour(Resource object, Mapping body) {
        return owner(object).detour(object, body);
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft draft) {
        Stream<Draft> ways = Stream.of(draft);
        for (Source source : sources) {
            List<Repair> own = Lists.filter(repairs, repair -> repair.changes() && owner(repair.original()) == source);
            ways = own.isEmpty() ? ways : ways.flatMap(way -> source.place(own, way));
        }
        return ways.limit(MOST_WAYS);
    }

    @Override
    public Mapping patch(Repair repair) {
        return owner(repair.original()).patch(repair);
    }

    private Source owner(Resource object) {
        return IntStream.range(0, sources.size())
                .filter(i -> renderings.get().get(i).texts().containsKey(object.file()))
                .mapToObj(sources::get)
                .findFirst()
                .orElse(sources.get(0));
    }
}
