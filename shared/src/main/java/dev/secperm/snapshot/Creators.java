package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.KnownCreator;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the Secrets, ConfigMaps and claims that a controller will make from an object of the input. */
final class Creators {
    private static final int MOST_ORDINALS = 100;

    private Creators() {}

    /**
     * In the result, an empty namespace stands for all. A stored object gives nothing: its controller has had time to
     * run, so what is missing is really missing.
     */
    static List<Query> of(Resource object) {
        List<Query> made = new ArrayList<>();
        if ((object.kind() != null && object.kind() != Kind.STATEFUL_SET) || object.stored()) {
            return made;
        }
        String namespace = object.ref().namespace();
        for (KnownCreator row : KnownCreator.ALL) {
            if (Glob.any(row.kinds(), object.ref().kind())
                    && (row.annotations().isEmpty()
                            || Lists.any(row.annotations(), object.metadata().mapping("annotations")::has))) {
                List<String> named = row.names().stream()
                        .flatMap(path -> texts(object.body(), path.steps()))
                        .toList();
                Stream<String> names = named.isEmpty()
                        ? row.suffixes().stream().map(suffix -> object.ref().name() + suffix)
                        : named.stream();
                names.forEach(name -> row.makes()
                        .forEach(kind -> made.add(Query.one(kind, row.everywhere() ? "" : namespace, name))));
            }
        }
        if (object.kind() == Kind.STATEFUL_SET) {
            long replicas = object.spec().get("replicas") instanceof Node.Int count
                    ? Math.min(count.value(), MOST_ORDINALS)
                    : 1;
            texts(object.body(), List.of("spec", "volumeClaimTemplates", "metadata", "name"))
                    .forEach(claim -> {
                        for (int i = 0; i < replicas; i++) {
                            made.add(Query.one(
                                    Kind.CLAIM,
                                    namespace,
                                    claim + "-" + object.ref().name() + "-" + (object.firstOrdinal() + i)));
                        }
                    });
        }
        return made;
    }

    /** The strings at a path, which goes through every item of a list. Any other shape gives none. */
    private static Stream<String> texts(@Nullable Node node, List<String> steps) {
        if (node instanceof Node.Sequence list) {
            return list.items().stream().flatMap(item -> texts(item, steps));
        } else if (steps.isEmpty()) {
            return node instanceof Node.Text text ? Stream.of(Placeholders.withDefaults(text.value())) : Stream.of();
        }
        return node instanceof Mapping mapping
                ? texts(mapping.get(steps.get(0)), steps.subList(1, steps.size()))
                : Stream.of();
    }
}
