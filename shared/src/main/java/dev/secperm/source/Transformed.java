package dev.secperm.source;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.fix.Safety;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source whose objects pass through a further step, such as a post-renderer. A change is placed before that step. */
public final class Transformed implements Source {
    private final Source inner;
    private final UnaryOperator<List<Resource>> step;
    private final Lazy<Rendering> rendering;

    public Transformed(Source inner, UnaryOperator<List<Resource>> step) {
        this.inner = inner;
        this.step = step;
        this.rendering = new Lazy<>(
                () -> inner.render().withObjects(step.apply(inner.render().objects())));
    }

    @Override
    public Rendering render() {
        return rendering.get();
    }

    @Override
    public List<Resource> objects() {
        return step.apply(inner.objects());
    }

    @Override
    public List<Resource> again() {
        return step.apply(inner.again());
    }

    @Override
    public Set<String> files() {
        return inner.files();
    }

    @Override
    public long repeatedKeys() {
        return inner.repeatedKeys();
    }

    @Override
    public Detour detour(Resource object, Mapping body) {
        Repair earlier = earlier(new Repair(object, body, List.of(), List.of(), List.of()));
        return earlier == null ? inner.detour(object, body) : inner.detour(earlier.original(), earlier.body());
    }

    @Override
    public boolean reaches(Resource object, Mapping body) {
        Repair earlier = earlier(new Repair(object, body, List.of(), List.of(), List.of()));
        return earlier != null && inner.reaches(earlier.original(), earlier.body());
    }

    @Override
    public List<String> costs(Resource object, Mapping body) {
        Repair earlier = earlier(new Repair(object, body, List.of(), List.of(), List.of()));
        return earlier == null
                ? List.of()
                : Lists.join(
                        Safety.placeholders(
                                Difference.between(earlier.original().body(), earlier.body())),
                        inner.costs(earlier.original(), earlier.body()));
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft draft) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        List<Repair> earlier =
                changes.stream().map(this::earlier).filter(Objects::nonNull).toList();
        return earlier.size() == changes.size() ? inner.place(earlier, draft) : Stream.of();
    }

    private @Nullable Repair earlier(Repair repair) {
        List<Resource> objects = render().objects();
        int index =
                Lists.map(objects, Resource::identity).indexOf(repair.original().identity());
        Resource was = index < 0
                ? null
                : Counterparts.of(objects, inner.render().objects()).get(index);
        return was == null
                ? null
                : new Repair(
                        was,
                        (Mapping) Rebase.onto(was.body(), objects.get(index).body(), repair.body()),
                        repair.fixes(),
                        repair.left(),
                        repair.additions());
    }
}
