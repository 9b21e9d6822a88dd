package dev.secperm.source.kustomize;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Counterparts;
import dev.secperm.source.Disk;
import dev.secperm.source.Draft;
import dev.secperm.source.Origins;
import dev.secperm.source.RenderException;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a kustomization builds. A change goes into its own files, or into a new patch, and never into a base that others may use. */
public final class Overlay implements Source {
    private record Plan(TopKustomization top, Inputs inputs) {}

    private record Traced(Rendering rendering, List<Contributions> contributions) {}

    private final Kustomize kustomize;
    private final Site site;
    private final Draft draft;
    private final Lazy<Plan> plan = new Lazy<>(this::plan);
    private final Lazy<Rendering> built = new Lazy<>(this::build);
    private final Lazy<Traced> traced = new Lazy<>(this::trace);

    public Overlay(Kustomize kustomize, Site site, Draft draft) {
        this.kustomize = kustomize;
        this.site = site;
        this.draft = draft;
    }

    public static boolean isIn(String folder, Draft draft) {
        return Inputs.fileIn(folder, draft) != null;
    }

    @Override
    public Rendering render() {
        return traced.get().rendering();
    }

    @Override
    public List<Resource> objects() {
        return built.get().objects();
    }

    @Override
    public Set<String> files() {
        return plan.get().inputs().files().keySet();
    }

    @Override
    public Detour detour(Resource object, Mapping body) {
        return new Detour(
                "no patch in " + site.folder()
                        + " brings this change about, since a later step of the build undoes it; the built object needs this patch",
                true);
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft current) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        List<Mapping> additions = changes.stream()
                .flatMap(repair -> repair.additions().stream())
                .map(Resource::body)
                .toList();
        TopKustomization top = plan.get().top();
        OwnEdits own = new OwnEdits(this::owns);
        List<NewPatch> rest = patches(
                changes,
                repair -> (Mapping) Objects.requireNonNull(own.make(
                        contributionsTo(repair.original()),
                        Pointer.ROOT,
                        repair.original().body(),
                        repair.body())),
                true);
        List<NewPatch> whole = patches(changes, Repair::body, true);
        return Stream.of(
                        own.write(current).stream()
                                .flatMap(way -> rest.isEmpty() && additions.isEmpty()
                                        ? Stream.of(way)
                                        : top.withFiles(rest, additions, way).stream())
                                .toList(),
                        top.withFiles(whole, additions, current),
                        top.withFiles(patches(changes, Repair::body, false), additions, current),
                        additions.isEmpty() ? top.withSettingsPatches(whole, current) : List.<Draft>of())
                .flatMap(List::stream)
                .distinct();
    }

    /** A patch that this kustomization takes without a target: it has the name that the object is first written with. */
    @Override
    public Mapping patch(Repair repair) {
        Node base = contributionsTo(repair.original()).base();
        boolean once = base != null
                && traced.get().contributions().stream()
                                .filter(other -> other.base() == base)
                                .count()
                        == 1;
        ObjectRef seen = plan.get().top().asPatchesSee(repair.original().ref());
        return NewPatch.named(
                MergePatch.of(repair.original(), repair.body()),
                base != null && once ? Pointer.of("metadata", "name").textIn(base) : seen.name(),
                base != null && once
                        ? Pointer.of("metadata", "namespace").textIn(base)
                        : repair.original().metadata().has("namespace") ? seen.namespace() : "");
    }

    private List<NewPatch> patches(List<Repair> changes, Function<Repair, Mapping> wanted, boolean merging) {
        List<NewPatch> patches = new ArrayList<>();
        for (Repair repair : changes) {
            Resource object = repair.original();
            Mapping body = wanted.apply(repair);
            boolean namesake = Lists.any(
                    objects(),
                    other -> other.ref().kind().equals(object.ref().kind())
                            && other.ref().name().equals(object.ref().name())
                            && !other.ref().equals(object.ref()));
            if (!Nodes.same(body, object.body())) {
                patches.add(NewPatch.of(object, body, plan.get().top().asPatchesSee(object.ref()), namesake, merging));
            }
        }
        return patches;
    }

    /**
     * Whether a fix may edit this part. Outside a repository a subfolder may be a base of unseen overlays, so only
     * files that the top kustomization names count.
     */
    private boolean owns(Part part) {
        return Disk.holds(site.folder(), part.file())
                && (part.direct() || site.trust().root() != null)
                && !site.shared().test(part.file());
    }

    private Contributions contributionsTo(Resource object) {
        return traced.get()
                .contributions()
                .get(Lists.map(render().objects(), Resource::identity).indexOf(object.identity()));
    }

    private Plan plan() {
        Inputs inputs = new Inputs(draft, site.trust());
        try {
            TopKustomization top = new TopKustomization(site, draft);
            inputs.addKustomization(top.file(), top.merged(), 0);
            return new Plan(top, inputs);
        } catch (BadInputException e) {
            throw new RenderException(e.error().toString());
        }
    }

    private Rendering build() {
        return site.read(
                site.trust().root() == null && draft.edits().isEmpty()
                        ? kustomize.build(site.folder())
                        : kustomize.build(site.folder(), plan.get().inputs().files()));
    }

    /** A second build, of marked parts, shows which parts went into each object. */
    private Traced trace() {
        List<List<Resource>> both =
                Lists.mapSideBySide(List.<Supplier<List<Resource>>>of(this::objects, this::marked), 2, Supplier::get);
        List<@Nullable Resource> marked = Counterparts.of(both.get(0), both.get(1));
        Inputs inputs = plan.get().inputs();
        Node kustomization =
                Nodes.placed(Mapping.EMPTY, new Position(plan.get().top().file(), 1, 1));
        List<Contributions> contributions = new ArrayList<>();
        List<Resource> objects = new ArrayList<>();
        for (Resource object : both.get(0)) {
            Resource twin = marked.get(objects.size());
            List<Integer> numbers = twin == null || object.ref().kind().equals("CustomResourceDefinition")
                    ? List.of()
                    : Part.numbersIn(twin.body());
            Contributions found = new Contributions(
                    object.body(),
                    Lists.map(Lists.filter(numbers, n -> n < inputs.parts().size()), inputs.parts()::get),
                    inputs);
            contributions.add(found);
            objects.add(object.withBody(
                    found.base() != null ? found.tied() : (Mapping) Origins.tie(found.tied(), kustomization)));
        }
        return new Traced(built.get().withObjects(objects), contributions);
    }

    private List<Resource> marked() {
        try {
            return site.read(kustomize.build(site.folder(), plan.get().inputs().markedFiles()))
                    .objects();
        } catch (RenderException e) {
            return List.of();
        }
    }
}
