package dev.secperm.source.helm;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Draft;
import dev.secperm.source.Origins;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import dev.secperm.source.text.SourceFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A chart with its values. A change goes into a layer of those, and never into the chart. */
public final class Release implements Source {
    private static final int KEY_CHOICES = 3;

    private final Renderer renderer;
    private final Set<String> files;
    private final Lazy<Rendering> plain;
    private final Lazy<Rendering> tied = new Lazy<>(this::withOrigins);
    private final Lazy<Mapping> defaults;
    private final Lazy<Mapping> overrides;
    private final Lazy<MergedValues> values = new Lazy<>(this::merged);
    private final Lazy<Candidates> candidates = new Lazy<>(this::candidates);
    private final Lazy<List<Landing>> usual =
            new Lazy<>(() -> probe(candidates.get().usual()));
    private final Lazy<List<Landing>> all = new Lazy<>(this::probeFurther);

    /** {@code files} names the files that the layers come from. */
    public Release(Helm helm, Chart chart, Install install, List<ValuesLayer> layers, Set<String> files) {
        this.renderer = new Renderer(helm, chart, install, layers);
        this.files = files;
        this.defaults = new Lazy<>(chart::defaults);
        this.overrides = new Lazy<>(renderer::overrides);
        this.plain = new Lazy<>(() -> install.read(renderer.text(0)));
    }

    @Override
    public Rendering render() {
        return tied.get();
    }

    @Override
    public List<Resource> objects() {
        return plain.get().objects();
    }

    @Override
    public List<Resource> again() {
        return renderer.install().read(renderer.text(1)).objects();
    }

    @Override
    public long repeatedKeys() {
        return SourceFile.of("", renderer.text(0)).repeatedKeys();
    }

    @Override
    public Set<String> files() {
        return files;
    }

    @Override
    public Detour detour(Resource object, Mapping body) {
        for (Lazy<List<Landing>> landings : pins().isEmpty() ? List.<Lazy<List<Landing>>>of() : List.of(usual, all)) {
            List<ValueSteps.Step> steps = steps(landings, object, body, 0);
            if (steps != null) {
                Mapping now = values.get().tree();
                Mapping wanted = ValueSteps.apply(steps, now);
                return pins().stream()
                        .filter(pin -> !Nodes.same(pin.key().in(now), pin.key().in(wanted)))
                        .findFirst()
                        .map(pin -> new Detour(pin.advice(), false))
                        .orElse(renderer.install().detour());
            }
        }
        return renderer.install().detour();
    }

    /** The topmost first. */
    private List<ValuesLayer.Pin> pins() {
        List<ValuesLayer.Pin> pins = new ArrayList<>();
        renderer.layers().stream()
                .map(ValuesLayer::pin)
                .filter(Objects::nonNull)
                .forEach(pin -> pins.add(0, pin));
        return pins;
    }

    @Override
    public boolean reaches(Resource object, Mapping body) {
        return steps(usual, object, body, 0) != null || steps(all, object, body, 0) != null;
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft draft) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        if (Lists.any(changes, repair -> !repair.additions().isEmpty())) {
            return Stream.of();
        }
        return Stream.of(usual, all)
                .flatMap(landings -> IntStream.range(0, KEY_CHOICES)
                        .mapToObj(choice -> ValueSteps.all(changes.stream()
                                .map(repair -> steps(landings, repair.original(), repair.body(), choice)))))
                .filter(Objects::nonNull)
                .flatMap(steps ->
                        write(
                                values.get()
                                        .inChartsForm(ValueSteps.apply(
                                                steps, values.get().tree())),
                                draft)
                                .stream())
                .distinct();
    }

    /** One draft for each layer that can take the wanted values: the last editable layer first, and spare ones at the end. */
    private List<Draft> write(Mapping wanted, Draft draft) {
        List<Draft> ways = new ArrayList<>();
        Mapping below = defaults.get();
        for (ValuesLayer layer : renderer.layers()) {
            boolean spare = layer.role() == ValuesLayer.Role.SPARE;
            if (spare || layer.role() == ValuesLayer.Role.EDITABLE) {
                Mapping edited = withoutPinned(
                        Values.override(layer.values(), below, values.get().asGiven(), wanted), layer);
                ways.addAll(
                        spare ? ways.size() : 0,
                        copiesSecret(edited) ? List.of() : layer.document().edit(edited, draft));
            }
            below = Values.merge(below, layer.values());
        }
        return ways;
    }

    /** A list is written whole, but a pinned value in it belongs to its own layer. It may be secret, or a placeholder. */
    private Mapping withoutPinned(Mapping edited, ValuesLayer layer) {
        Mapping result = edited;
        for (ValuesLayer.Pin pin : pins()) {
            Node value = pin.key().in(result);
            if (value != null && value == pin.key().in(values.get().asGiven())) {
                result = pin.key().set(result, pin.key().in(layer.values()));
            }
        }
        return result;
    }

    /**
     * Whether the layer has copied a text from a Secret or {@code --set}. That can happen because a list is written
     * whole, with the items that other layers gave it.
     */
    private boolean copiesSecret(Mapping layer) {
        Set<Node> secret = Collections.newSetFromMap(new IdentityHashMap<>());
        Stream.concat(
                        renderer.layers().stream()
                                .filter(other -> other.role() == ValuesLayer.Role.SECRET)
                                .map(ValuesLayer::own),
                        Stream.<Node>of(overrides.get()))
                .forEach(tree -> Nodes.walk(tree, Pointer.ROOT, (key, value) -> secret.add(value)));
        List<Node> written = new ArrayList<>();
        Nodes.walk(layer, Pointer.ROOT, (key, value) -> written.add(value));
        return Lists.any(written, value -> value instanceof Node.Text && secret.contains(value));
    }

    private @Nullable List<ValueSteps.Step> steps(
            Lazy<List<Landing>> landings, Resource object, Mapping body, int choice) {
        int index = Lists.map(render().objects(), Resource::identity).indexOf(object.identity());
        return index < 0
                ? null
                : new ValueSteps(values.get().tree(), landings.get(), index, choice)
                        .between(Pointer.ROOT, render().objects().get(index).body(), body);
    }

    private MergedValues merged() {
        Mapping files = renderer.layers().stream().map(ValuesLayer::values).reduce(defaults.get(), Values::merge);
        return new MergedValues(Values.merge(files, overrides.get()));
    }

    private Candidates candidates() {
        return new Candidates(
                values.get().tree(), renderer.chart().templates(Pointer.ROOT), Lists.filter(objects(), Probe::matters));
    }

    private List<Landing> probe(List<Mark> marks) {
        return new Probe(values.get(), objects(), layer -> renderer.withMarks(overrides.get(), layer)).landings(marks);
    }

    private List<Landing> probeFurther() {
        return Lists.mapSideBySide(candidates.get().further(usual.get()), 2, this::probe).stream()
                .reduce(usual.get(), Lists::join);
    }

    private Rendering withOrigins() {
        // The values are read while helm runs.
        Lists.mapSideBySide(List.<Lazy<?>>of(plain, values), 2, Lazy::get);
        List<Resource> objects = new ArrayList<>(objects());
        for (Landing landing : Lists.any(objects, Probe::matters) ? usual.get() : List.<Landing>of()) {
            Resource object = objects.get(landing.object());
            Node rendered = landing.path().in(object.body());
            Node written = landing.key().in(values.get().tree());
            if (rendered != null && written != null) {
                objects.set(
                        landing.object(),
                        object.withBody(landing.path().set(object.body(), tied(landing, rendered, written))));
            }
        }
        Node whole = Nodes.placed(Mapping.EMPTY, renderer.install().declaredAt());
        return plain.get()
                .withObjects(Lists.map(
                        objects, object -> object.withBody((Mapping) Origins.tie(object.body(), whole))));
    }

    private static Node tied(Landing landing, Node rendered, Node written) {
        return switch (landing.form()) {
            case SCALAR -> Origins.tie(rendered, written);
            case FIELDS -> Origins.tieAll(rendered, written);
            case ITEMS, ENTRIES, PICKED_ITEMS ->
                Nodes.mapParts(rendered, (index, item) -> {
                    Node own = written instanceof Node.Sequence list
                            ? list.items().stream()
                                    .filter(other -> Nodes.same(other, item))
                                    .findFirst()
                                    .orElse(null)
                            : Nodes.mapping(
                                    "value", Pointer.of(Difference.name(item)).in(written));
                    return Origins.tieAll(item, own);
                });
        };
    }
}
