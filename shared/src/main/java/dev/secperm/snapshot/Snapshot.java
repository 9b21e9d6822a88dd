package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Resource;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that the engine may consult. It is a value: a {@link Builder} or {@link #with} lays more over it, and copies nothing. */
public final class Snapshot {
    public static final Snapshot EMPTY = new Snapshot(new Layer(null, false), "", 0, null);

    private static final int MOST_NAMES_FOR_A_NEAR_MISS = 100;

    /** The result of some work, and what that work missed. */
    public record Traced<T>(T value, Trace trace) {}

    private final Layer top;
    private final String origin;
    private final int choice;
    private final @Nullable Trace trace;

    private Snapshot(Layer top, String origin, int choice, @Nullable Trace trace) {
        this.top = top;
        this.origin = origin;
        this.choice = choice;
        this.trace = trace;
    }

    /** What the builder gets outranks what is here. */
    public Builder builder() {
        return new Builder(this, false);
    }

    /** The world as it would be with these new or edited objects. */
    public Snapshot with(Collection<Resource> objects) {
        Builder builder = new Builder(this, true);
        objects.forEach(builder::add);
        return objects.isEmpty() ? this : builder.build();
    }

    /** Whether there is a cluster, and this version of a policy is only in a file, as with {@code fix --given new-policy.yaml --live}. */
    public boolean isPending(ObjectRef policy) {
        Query query = top.backed ? Query.of(policy) : null;
        Copies copies = query == null ? null : top.copies(query);
        return copies != null
                && Lists.any(
                        copies.all(), copy -> !copy.stored() && !copy.file().isEmpty());
    }

    /** Whether a file replaces a policy that the cluster has. */
    public boolean replacesPolicies() {
        return top.backed && !top.allReplaced().isEmpty();
    }

    /** The world with the cluster's version of each replaced policy, and without those pending ones that the cluster lacks. */
    public Snapshot beforeApplying(Collection<ObjectRef> pending) {
        Builder builder = new Builder(this, false);
        Map<Query, Resource> inForce = top.allReplaced();
        inForce.forEach(builder::index);
        for (ObjectRef policy : pending) {
            Query query = Objects.requireNonNull(Query.of(policy));
            if (!inForce.containsKey(query)) {
                builder.layer.hidden.add(query);
                builder.settle(query, new Lookup.Absent());
            }
        }
        return builder.build();
    }

    /** The world as it would be under another release. */
    public Snapshot upgraded(KubernetesVersion version) {
        return new Builder(this, true).version(version).build();
    }

    /** The world before any {@link #with}. */
    public Snapshot unedited() {
        Layer lowest = top;
        for (Layer layer = top; layer.beneath != null; layer = layer.beneath) {
            lowest = layer.overlay ? layer.beneath : lowest;
        }
        return new Snapshot(lowest, origin, choice, trace);
    }

    /** Whether this snapshot holds changes that {@link #with} or {@link #upgraded} laid over it. */
    public boolean edited() {
        return unedited().top != top;
    }

    /** The world as this object sees it: of several objects with one name, it gets the nearest. */
    public Snapshot seenFrom(Resource object) {
        return new Snapshot(top, object.file(), choice, trace);
    }

    /** Of copies that are equally near, it takes the one with this index. */
    public Snapshot choosing(int index) {
        return new Snapshot(top, origin, index, trace);
    }

    public <T> Traced<T> trace(Function<Snapshot, T> work) {
        Trace inner = new Trace(trace);
        return new Traced<>(work.apply(new Snapshot(top, origin, choice, inner)), inner);
    }

    /** Computes a value once for all snapshots that agree on the kinds that it reads. Two threads may both compute it. */
    @SuppressWarnings("unchecked") // A derivation is the key to its own value.
    public <T> T derived(Derivation<T> derivation) {
        Object fromHere = List.of(derivation, top.vantage(origin), choice);
        for (Layer layer = top; layer != null; layer = layer.beneath) {
            Layer.Derived known = layer.derived.getOrDefault(derivation, layer.derived.get(fromHere));
            if (known != null && top.lowestFor(known.trace().kinds()) == layer) {
                if (trace != null) {
                    trace.repeat(known.trace());
                }
                return (T) known.value();
            }
        }
        Traced<T> computed = trace(derivation::from);
        top.lowestFor(computed.trace.kinds())
                .derived
                .put(
                        computed.trace.dependsOnOrigin() ? fromHere : derivation,
                        new Layer.Derived(computed.value, computed.trace));
        return computed.value;
    }

    public KubernetesVersion version() {
        return top.version;
    }

    /** Whether the version was stated or read from a server. */
    public boolean versionKnown() {
        return top.version != KubernetesVersion.NEWEST_TESTED;
    }

    public boolean mayHoldPolicies() {
        return top.holdsPolicies || top.backed;
    }

    public Lookup find(Query query) {
        read(query.kind());
        Copies copies = query.name().isEmpty() ? null : top.copies(query);
        if (copies != null) {
            return new Lookup.Found(choose(copies));
        } else if (Placeholders.in(query.name()) || Placeholders.in(query.namespace())) {
            return new Lookup.NotGiven();
        }
        Lookup answer = settled(query);
        if (answer != null) {
            return answer;
        }
        Lookup ofList = Optional.ofNullable(settled(Query.all(query.kind(), query.namespace())))
                .orElse(settled(Query.all(query.kind(), "")));
        // A cluster may show an object to someone who may not list its kind.
        if (ofList instanceof Lookup.Absent || (ofList != null && !top.backed)) {
            return ofList;
        }
        if (top.backed && trace != null) {
            trace.miss(query);
        }
        return new Lookup.NotGiven();
    }

    /** The known objects of a kind, after asking for all of them. */
    public List<Resource> list(Kind kind, String namespace) {
        find(Query.all(kind, namespace));
        return known(kind, namespace);
    }

    public List<Resource> list(Query all) {
        return list(all.kind(), all.namespace());
    }

    /** The known objects of a kind, without asking for more. */
    public List<Resource> known(Kind kind, String namespace) {
        read(kind);
        Map<String, Copies> named = top.list(Query.all(kind, namespace));
        return named.isEmpty()
                ? List.of()
                : named.values().stream().map(this::choose).toList();
    }

    /** The known objects of a kind, with every copy of each. {@link #means} tells which one counts. */
    public List<Resource> everyCopy(Kind kind, String namespace) {
        read(kind);
        return top.list(Query.all(kind, namespace)).values().stream()
                .flatMap(copies -> copies.all().stream())
                .toList();
    }

    /** Whether several files hold an object of this name. */
    public boolean hasCopies(Query query) {
        read(query.kind());
        Copies copies = top.copies(query);
        return copies != null && copies.all().size() > 1;
    }

    /** Whether a lookup of this object's name finds this copy, rather than one in another file. */
    public boolean means(Resource copy) {
        Query query = Query.one(
                Objects.requireNonNull(copy.kind()),
                copy.ref().namespace(),
                copy.ref().name());
        read(query.kind());
        Copies copies = top.copies(query);
        return copies != null && choose(copies) == copy;
    }

    /** The known policies of kinds that secperm has no name for. */
    public List<Resource> otherPolicies() {
        return Collections.unmodifiableList(top.otherPolicies);
    }

    /** The namespaces that hold a known object of this kind, sorted. */
    public List<String> namespacesOf(Kind kind) {
        read(kind);
        return Stream.iterate(top, Objects::nonNull, layer -> layer.beneath)
                .flatMap(layer -> layer.lists.keySet().stream())
                .filter(query -> query.kind() == kind)
                .map(Query::namespace)
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether a cluster has listed all objects of this kind. */
    public boolean complete(Kind kind, String namespace) {
        return find(Query.all(kind, namespace)) instanceof Lookup.Absent;
    }

    /** An object of this kind and name in whichever namespace. */
    public @Nullable Resource namesake(Query query) {
        read(query.kind());
        return Placeholders.in(query.namespace())
                ? null
                : top.first(layer -> layer.inAnyNamespace.get(Query.one(query.kind(), "", query.name())));
    }

    /**
     * The names of this kind in this namespace, as candidates for a mistyped one. Empty if there are so many that a
     * near miss would be chance.
     */
    public Set<String> namesBeside(Query query) {
        read(query.kind());
        Set<String> names = top.list(Query.all(query.kind(), query.namespace())).keySet();
        return names.size() > MOST_NAMES_FOR_A_NEAR_MISS ? Set.of() : Collections.unmodifiableSet(names);
    }

    /** The known PersistentVolume whose {@code claimRef} names this claim. */
    public @Nullable Resource reservedFor(String namespace, String claim) {
        read(Kind.PERSISTENT_VOLUME);
        Query volume = top.first(layer -> layer.volumeOfClaim.get(Query.one(Kind.CLAIM, namespace, claim)));
        return volume == null ? null : find(volume).orNull();
    }

    /** The object of the input whose controller will create or rewrite this one; null if there is none. */
    public @Nullable ObjectRef creatorOf(Query query) {
        read(query.kind());
        return top.first(layer -> layer.creators.isEmpty()
                ? null
                : layer.creators.getOrDefault(query, layer.creators.get(Query.one(query.kind(), "", query.name()))));
    }

    private @Nullable Lookup settled(Query query) {
        return top.first(layer -> layer.settled.get(query));
    }

    private void read(Kind kind) {
        if (trace != null) {
            trace.read(kind);
        }
    }

    private Resource choose(Copies copies) {
        if (copies.all().size() == 1) {
            return copies.all().get(0);
        }
        Copies nearest = copies.nearest(origin);
        if (trace != null) {
            trace.chose(nearest);
        }
        return nearest.chosen(choice);
    }

    /** Collects one layer. It must not be used after {@link #build}. */
    public static final class Builder {
        private final Snapshot base;
        private final Layer layer;

        private Builder(Snapshot base, boolean overlay) {
            this.base = base;
            this.layer = new Layer(base.top == EMPTY.top && !overlay ? null : base.top, overlay);
        }

        public Builder version(KubernetesVersion version) {
            layer.version = version;
            return this;
        }

        /** Says that whatever is missed will be fetched. */
        public Builder backedByCluster() {
            layer.backed = true;
            return this;
        }

        public Builder add(Resource resource) {
            Creators.of(resource).forEach(made -> {
                layer.creators.put(made, resource.ref());
                layer.kinds.add(made.kind());
            });
            Kind kind = resource.kind();
            index(place(resource), kind == Kind.SECRET ? SecretKeys.only(resource) : resource);
            if (kind == null && resource.otherPolicy()) {
                layer.otherPolicies.add(resource);
                layer.holdsPolicies = true;
            }
            return this;
        }

        /** Adds a cluster's object, unless the input has its own version of it. */
        public Builder addBeneath(Resource resource) {
            Copies own = layer.copies(place(resource));
            if (own == null) {
                return add(resource);
            }
            layer.noteReplaced(place(resource), resource, own);
            return this;
        }

        private static Query place(Resource object) {
            ObjectRef ref = object.ref();
            Kind kind = object.kind();
            return kind != null
                    ? Query.one(kind, ref.namespace(), ref.name())
                    : Query.one(
                            Kind.OTHER,
                            Query.others(Kind.groupOf(object.apiVersion()), ref.kind())
                                    .namespace(),
                            ref.namespace() + "/" + ref.name());
        }

        /** Records why a query added nothing, or nothing more. */
        public Builder settle(Query query, Lookup answer) {
            layer.settled.putIfAbsent(query, answer);
            touch(query.kind());
            return this;
        }

        public Snapshot build() {
            layer.lists.values().stream()
                    .flatMap(named -> named.values().stream())
                    .filter(copies -> copies.all().size() > 1)
                    .forEach(layer.forks::add);
            return new Snapshot(layer, base.origin, base.choice, base.trace);
        }

        private void index(Query query, Resource object) {
            Kind kind = query.kind();
            Copies edited = layer.overlay ? layer.copies(query) : null;
            if (edited != null) {
                layer.noteOverlaid(query, edited, object);
            }
            touch(kind);
            layer.inAnyNamespace.put(Query.one(kind, "", query.name()), object);
            layer.lists
                    .computeIfAbsent(Query.all(kind, query.namespace()), list -> new LinkedHashMap<>())
                    .compute(
                            query.name(),
                            (name, known) -> edited != null
                                    ? edited.edited(object)
                                    : known == null ? new Copies(List.of(object)) : known.plus(object));
            if (kind == Kind.PERSISTENT_VOLUME) {
                Mapping claim = object.spec().mapping("claimRef");
                layer.volumeOfClaim.put(
                        Query.one(Kind.CLAIM, claim.text("namespace", ""), claim.text("name", "")), query);
            }
        }

        private void touch(Kind kind) {
            layer.kinds.add(kind);
            layer.holdsPolicies |= kind.policy();
        }
    }
}
