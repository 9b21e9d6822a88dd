package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one builder added to the layers beneath it. It is never changed once a snapshot has it, apart from its caches. */
final class Layer {
    record Derived(Object value, Trace trace) {}

    final @Nullable Layer beneath;
    /** Whether it holds changes that are only being tried. */
    final boolean overlay;

    final Map<Query, Map<String, Copies>> lists = new HashMap<>();
    /** Objects of the layers beneath that are taken not to exist. */
    final Set<Query> hidden = new HashSet<>();

    /** The cluster's versions of the policies that a file replaces. */
    final Map<Query, Resource> replaced = new LinkedHashMap<>();

    final Map<Query, Lookup> settled = new HashMap<>();
    final Map<Query, Resource> inAnyNamespace = new HashMap<>();
    final Map<Query, Query> volumeOfClaim = new HashMap<>();
    final Map<Query, ObjectRef> creators = new HashMap<>();
    final List<Resource> otherPolicies = new ArrayList<>();
    final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    final Forks forks = new Forks();
    final Map<Object, Derived> derived = new ConcurrentHashMap<>();
    private final Map<Query, Map<String, Copies>> merged = new ConcurrentHashMap<>();
    KubernetesVersion version = KubernetesVersion.NEWEST_TESTED;
    boolean backed;
    boolean holdsPolicies;

    Layer(@Nullable Layer beneath, boolean overlay) {
        this.beneath = beneath;
        this.overlay = overlay;
        if (beneath != null) {
            version = beneath.version;
            backed = beneath.backed;
            holdsPolicies = beneath.holdsPolicies;
            otherPolicies.addAll(beneath.otherPolicies);
        }
    }

    /** The answer of the topmost layer that has one. */
    <T> @Nullable T first(Function<Layer, @Nullable T> question) {
        for (Layer layer = this; layer != null; layer = layer.beneath) {
            T answer = question.apply(layer);
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }

    @Nullable
    Copies copies(Query query) {
        Query list = Query.all(query.kind(), query.namespace());
        for (Layer layer = this; layer != null && !layer.hides(query); layer = layer.beneath) {
            Copies copies = layer.lists.getOrDefault(list, Map.of()).get(query.name());
            if (copies != null) {
                return copies;
            }
        }
        return null;
    }

    /** Keeps a cluster's policy aside if it lost its place to a file. */
    void noteReplaced(Query place, Resource stored, Copies winners) {
        if ((place.kind().policy() || stored.constraint())
                && Lists.any(winners.all(), copy -> !copy.file().isEmpty())) {
            replaced.put(place, stored);
        }
    }

    /** The same for a file that is laid over a policy which was fetched before, as {@code impact} does with its change. */
    void noteOverlaid(Query place, Copies earlier, Resource object) {
        Resource current = earlier.chosen(0);
        if (backed && current.stored() && !object.stored() && !allReplaced().containsKey(place)) {
            noteReplaced(place, current, new Copies(List.of(object)));
        }
    }

    Map<Query, Resource> allReplaced() {
        Map<Query, Resource> all = beneath == null ? new LinkedHashMap<>() : beneath.allReplaced();
        all.putAll(replaced);
        return all;
    }

    private boolean hides(Query query) {
        return !hidden.isEmpty() && hidden.contains(query);
    }

    /** All objects of a kind in a namespace, by name. */
    Map<String, Copies> list(Query query) {
        Map<String, Copies> own = lists.getOrDefault(query, Map.of());
        Map<String, Copies> lower = beneath == null ? Map.of() : beneath.list(query);
        if (hidden.isEmpty() && (own.isEmpty() || lower.isEmpty())) {
            return own.isEmpty() ? lower : own;
        }
        return merged.computeIfAbsent(query, key -> {
            Map<String, Copies> both = new LinkedHashMap<>(lower);
            both.keySet().removeIf(name -> hides(Query.one(query.kind(), query.namespace(), name)));
            both.putAll(own);
            return both;
        });
    }

    /** The start of a file's path that decides which copies it gets. */
    List<String> vantage(String file) {
        List<String> steps = List.of();
        int depth = 0;
        for (Layer layer = this; layer != null; layer = layer.beneath) {
            if (!layer.forks.none()) {
                steps = steps.isEmpty() ? Copies.steps(file) : steps;
                depth = Math.max(depth, layer.forks.decisive(steps));
            }
        }
        return steps.subList(0, depth);
    }

    /** The lowest layer from which on nothing of these kinds has changed. */
    Layer lowestFor(Set<Kind> read) {
        return beneath == null
                        || beneath.version != version
                        || beneath.backed != backed
                        || !Collections.disjoint(kinds, read)
                ? this
                : beneath.lowestFor(read);
    }
}
