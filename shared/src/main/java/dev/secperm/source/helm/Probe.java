package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Counterparts;
import dev.secperm.source.RenderException;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renders a chart with marks in its values, and sees where they land. Marks that break the chart are found by halving. */
final class Probe {
    /** A mark may land in a count of replicas that a template loops over, so numbers stay small. */
    private static final int FIRST_NUMBER = 601;

    private static final int MOST_RENDERS = 48;

    private final MergedValues values;
    private final List<Resource> objects;
    private final Function<Mapping, List<Resource>> render;
    private final AtomicInteger renders = new AtomicInteger();

    /** The function renders the chart with one more layer of values. */
    Probe(MergedValues values, List<Resource> objects, Function<Mapping, List<Resource>> render) {
        this.values = values;
        this.objects = objects;
        this.render = render;
    }

    /** Whether a fix could change this object: a workload, an RBAC object or a custom resource. */
    static boolean matters(Resource object) {
        return object.kind() == null
                ? !object.ref().kind().equals("CustomResourceDefinition")
                : Pods.areRunBy(object) || object.apiVersion().startsWith("rbac.");
    }

    List<Landing> landings(List<Mark> marks) {
        if (marks.isEmpty() || renders.incrementAndGet() > MOST_RENDERS) {
            return List.of();
        }
        Mapping marked = values.tree();
        for (int i = 0; i < marks.size(); i++) {
            marked = marks.get(i).setIn(marked, FIRST_NUMBER + i);
        }
        try {
            Mapping given = values.asGiven();
            return read(marks, render.apply(Values.override(Mapping.EMPTY, given, given, values.inChartsForm(marked))));
        } catch (RenderException e) {
            return marks.size() == 1 ? List.of() : without(marks, e.reason());
        }
    }

    /** Helm's message often names the key or shows the mark, which saves the halving. */
    private List<Landing> without(List<Mark> marks, String failure) {
        List<Mark> others = IntStream.range(0, marks.size())
                .filter(i -> !failure.contains(Mark.word(FIRST_NUMBER + i))
                        && !failure.contains(
                                ".Values." + String.join(".", marks.get(i).key().steps()) + ">"))
                .mapToObj(marks::get)
                .toList();
        int half = marks.size() / 2;
        List<List<Mark>> parts = others.size() < marks.size()
                ? List.of(others)
                : List.of(marks.subList(0, half), marks.subList(half, marks.size()));
        return Lists.mapSideBySide(parts, 2, this::landings).stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Landing> read(List<Mark> marks, List<Resource> rendered) {
        List<@Nullable Resource> counterparts = Counterparts.of(objects, rendered);
        List<Landing> found = new ArrayList<>();
        for (int i = 0; i < objects.size(); i++) {
            Resource marked = counterparts.get(i);
            if (marked == null && Pods.areRunBy(objects.get(i))) {
                throw new RenderException("a mark has removed a workload");
            } else if (marked != null && matters(marked)) {
                new MarkReader(number -> markOf(marks, number), values.tree(), i, found::add)
                        .read(marked.body(), objects.get(i).body(), Pointer.ROOT);
            }
        }
        return found;
    }

    private static @Nullable Mark markOf(List<Mark> marks, long number) {
        return number >= FIRST_NUMBER && number < FIRST_NUMBER + marks.size()
                ? marks.get((int) number - FIRST_NUMBER)
                : null;
    }
}
