package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.Draft;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.Together;
import dev.secperm.source.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows Flux and Argo CD objects, and those that they deploy in turn. Each round is rendered side by side. */
public final class Repository {
    private static final int DEEPEST = 10;
    private static final int MOST_WORLDS = 5000;

    /**
     * Where a file may lie.
     *
     * @param roots the folders that may be its repository's root, the likeliest first
     * @param remotes the addresses of that repository's git remotes
     */
    public record Home(List<String> roots, List<String> remotes) {}

    private final World files;
    private final List<Resource> written;
    private final Tools tools;
    private final Draft draft;
    private final IntConsumer progress;
    private final List<Deployed> done = new ArrayList<>();
    private final Map<String, Set<String>> builders = new ConcurrentHashMap<>();
    private final Map<Deployed, Set<String>> reads = new ConcurrentHashMap<>();
    private final AtomicInteger rendered = new AtomicInteger();

    /**
     * {@code files} is the world of all files as they are written. The {@code given} objects may hold values and
     * variables too.
     */
    public Repository(World files, List<Resource> given, Tools tools, Draft draft, IntConsumer progress) {
        this.files = files;
        this.written = Lists.join(files.source().objects(), given);
        this.tools = tools;
        this.draft = draft;
        this.progress = progress;
    }

    public static boolean declares(Resource object) {
        return Declaration.is(object) && !object.stored();
    }

    public Followed follow(Function<String, Home> homeOf) {
        List<Deployed> candidates = candidates(homeOf);
        candidates.forEach(candidate -> reads.put(candidate, filesOf(candidate)));
        Map<String, List<Deployed>> readers = new HashMap<>();
        candidates.forEach(candidate -> reads.getOrDefault(candidate, Set.of())
                .forEach(file ->
                        readers.computeIfAbsent(file, name -> new ArrayList<>()).add(candidate)));
        // An object that another one builds is followed from there, as its overlay leaves it.
        expand(Lists.filter(
                candidates,
                candidate ->
                        !Lists.any(readers.getOrDefault(fileOf(candidate), List.of()), other -> other != candidate)));
        for (Deployed candidate : candidates) {
            if (!done.contains(candidate) && !Lists.any(done, other -> reaches(other, fileOf(candidate), readers))) {
                expand(List.of(candidate));
            }
        }
        return result();
    }

    /** Whether the file is one that a followed object reads, or would have read through others had it been rendered. */
    private boolean reaches(Deployed from, String file, Map<String, List<Deployed>> readers) {
        Set<String> own = reads.getOrDefault(from, Set.of());
        return own.contains(file)
                || (from.world == null
                        && Lists.any(readers.getOrDefault(file, List.of()), reader -> own.contains(fileOf(reader))));
    }

    private List<Deployed> candidates(Function<String, Home> homeOf) {
        Map<Home, List<Resource>> byHome = files.source().objects().stream()
                .filter(Repository::declares)
                .collect(Collectors.groupingBy(
                        object -> homeOf.apply(object.file()), LinkedHashMap::new, Collectors.toList()));
        List<Deployed> found = new ArrayList<>();
        byHome.forEach((home, objects) -> {
            String root = home.roots().stream()
                    .filter(folder -> Lists.any(objects, object -> namesFolderOf(object, folder)))
                    .findFirst()
                    .orElse(home.roots().get(0));
            Checkout checkout = Checkout.of(root, home.remotes(), written);
            objects.forEach(object -> found.add(new Deployed(object, null, checkout)));
        });
        return found;
    }

    private boolean namesFolderOf(Resource object, String root) {
        return Stream.concat(
                        Stream.of(Pointer.of("spec", "path"), Pointer.of("spec", "chart", "spec", "chart")),
                        Application.sources(object).stream().map(source -> source.child("path")))
                .map(field -> Disk.below(root, field.textIn(object.body())))
                .anyMatch(folder -> !folder.equals(root)
                        && Disk.holds(root, folder)
                        && draft.disk().isFolder(folder));
    }

    private Set<String> filesOf(Deployed candidate) {
        try {
            return HelmRelease.is(candidate.object)
                    ? Set.of()
                    : sourceOf(candidate, List.of(), draft).files();
        } catch (RenderException e) {
            return Set.of();
        }
    }

    private static String fileOf(Deployed deployed) {
        return Disk.clean(deployed.object.file());
    }

    private void expand(List<Deployed> start) {
        List<Deployed> pending = new ArrayList<>(start);
        while (!pending.isEmpty()) {
            boolean allWait = pending.stream().allMatch(Deployed::waits);
            List<Deployed> round = Lists.filter(pending, deployed -> allWait || !deployed.waits());
            List<Deployed> earlier = List.copyOf(done);
            Lists.mapSideBySide(round, 2, deployed -> render(deployed, earlier));
            pending.removeAll(Set.copyOf(round));
            done.addAll(round);
            for (Deployed parent : round) {
                Lists.filter(parent.objects, object -> declares(object) && !parent.isOrComesFrom(object))
                        .forEach(object -> pending.add(new Deployed(object, parent, parent.checkout)));
            }
        }
    }

    private Deployed render(Deployed deployed, List<Deployed> earlier) {
        try {
            if (deployed.ancestors().size() >= DEEPEST || rendered.get() >= MOST_WORLDS) {
                throw new RenderException(
                        "secperm follows " + MOST_WORLDS + " objects at most, and " + DEEPEST + " in a chain");
            }
            Set<String> further = deployed.parent == null
                    ? Set.of(fileOf(deployed))
                    : above(deployed).files();
            World world = new World(draft, further, current -> sourceOf(deployed, earlier, current));
            reads.put(deployed, world.source().files());
            if (world.source() instanceof Together several) {
                several.objects();
            }
            deployed.objects = world.source().render().objects();
            deployed.world = world;
        } catch (RenderException e) {
            deployed.failure = e.reason();
        } catch (BadInputException e) {
            deployed.failure = e.error().toString();
        }
        progress.accept(rendered.incrementAndGet());
        return deployed;
    }

    private World above(Deployed deployed) {
        return deployed.parent == null ? files : Objects.requireNonNull(deployed.parent.world);
    }

    private Source sourceOf(Deployed deployed, List<Deployed> earlier, Draft current) {
        Source parent = above(deployed).in(current);
        List<Resource> beside = parent.render().objects();
        Resource object = parent == above(deployed).source()
                ? deployed.object
                : beside.stream()
                        .filter(other ->
                                Followed.Outcomes.keyOf(other).equals(Followed.Outcomes.keyOf(deployed.object)))
                        .findFirst()
                        .orElseThrow(
                                () -> new RenderException(deployed.object.ref().display() + " is gone"));
        List<List<Resource>> near = new ArrayList<>(Lists.map(deployed.ancestors(), ancestor -> ancestor.objects));
        near.add(earlier.stream()
                .filter(other -> other.cluster.equals(deployed.cluster))
                .flatMap(other -> other.objects.stream())
                .toList());
        near.add(written);
        return new Declaration(object, parent, near, deployed.checkout, builders, tools, current).source();
    }

    private Followed result() {
        Set<String> built = new HashSet<>();

        Map<@Nullable Deployed, Map<List<Object>, String>> outcomes = new HashMap<>();
        for (Deployed deployed : done) {
            Map<List<Object>, String> above = outcomes.computeIfAbsent(deployed.parent, parent -> new HashMap<>());
            above.put(Followed.Outcomes.keyOf(deployed.object), deployed.failure);
            built.addAll(
                    deployed.world == null ? Set.of() : deployed.world.source().files());

            Lists.filter(deployed.objects, object -> declares(object) && deployed.isOrComesFrom(object))
                    .forEach(object -> outcomes.computeIfAbsent(deployed, self -> new HashMap<>())
                            .put(Followed.Outcomes.keyOf(object), ""));
        }

        return new Followed(
                done.stream()
                        .filter(deployed -> deployed.world != null)
                        .map(deployed -> new Followed.Branch(
                                Objects.requireNonNull(deployed.world),
                                context(deployed),
                                new Followed.Outcomes(outcomes.getOrDefault(deployed, Map.of()))))
                        .toList(),
                new Followed.Outcomes(outcomes.getOrDefault(null, Map.of())),
                built);
    }

    /** The objects that exist before this one is deployed: those of its ancestors, and of what it or they depend on. */
    private List<Resource> context(Deployed deployed) {
        Set<Deployed> before = new LinkedHashSet<>();
        Deque<Deployed> open = new ArrayDeque<>(List.of(deployed));
        while (!open.isEmpty()) {
            Deployed next = open.remove();
            Stream.concat(next.ancestors().stream(), next.dependsOn().stream().flatMap(name -> dependency(next, name)))
                    .filter(other -> other != deployed && before.add(other))
                    .forEach(open::add);
        }
        return before.stream().flatMap(other -> other.objects.stream()).toList();
    }

    private Stream<Deployed> dependency(Deployed of, String name) {
        List<Deployed> named = Lists.filter(
                done,
                other -> other.object.ref().name().equals(name)
                        && other.object.ref().kind().equals(of.object.ref().kind()));
        return named.stream().filter(other -> named.size() == 1 || other.cluster.equals(of.cluster));
    }
}
