package dev.secperm.plugin.live;

import dev.secperm.apply.Catalog;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Other kinds and their objects, as the input's CRDs and the cluster have them. */
public final class ServedKinds implements Catalog {
    private final Map<List<String>, Mapping> defined = new HashMap<>();
    private final Map<ObjectRef, Lookup> existing = new HashMap<>();
    private final @Nullable Discovery discovery;

    public ServedKinds(List<Resource> given, List<Resource> applied, @Nullable Discovery discovery) {
        this.discovery = discovery;
        Lists.join(given, applied).stream()
                .filter(object -> object.ref().kind().equals("CustomResourceDefinition"))
                .map(Resource::spec)
                .forEach(spec -> defined.put(
                        List.of(spec.text("group", ""), spec.mapping("names").text("kind", "")),
                        Nodes.mapping(
                                "name",
                                spec.mapping("names").text("plural", ""),
                                "namespaced",
                                !"Cluster".equals(spec.text("scope")))));
        given.forEach(object -> existing.put(placed(object, null).ref(), new Lookup.Found(object)));
    }

    /** The object in no namespace if its kind has none, and else in the target namespace if there is one. */
    public Resource placed(Resource object, @Nullable String target) {
        Mapping entry = entry(object);
        boolean namespaced = entry == null ? !object.ref().namespace().isEmpty() : entry.isTrue("namespaced");
        String namespace =
                namespaced ? Objects.requireNonNullElse(target, object.ref().namespace()) : "";
        return namespace.equals(object.ref().namespace())
                ? object
                : new Resource(
                        new ObjectRef(
                                object.ref().kind(), namespace, object.ref().name()),
                        object.apiVersion(),
                        object.kind(),
                        object.body());
    }

    @Override
    public Lookup existing(Resource object) {
        return existing.computeIfAbsent(
                object.ref(), ref -> discovery == null ? new Lookup.NotGiven() : discovery.find(object));
    }

    @Override
    public String plural(Resource object) {
        return Objects.requireNonNullElse(entry(object), Mapping.EMPTY)
                .text("name", Kind.pluralOf(object.ref().kind()));
    }

    @Override
    public boolean serves(Resource object) {
        return discovery == null || object.kind() != null || entry(object) != null;
    }

    private @Nullable Mapping entry(Resource object) {
        Mapping own = defined.get(
                List.of(Kind.groupOf(object.apiVersion()), object.ref().kind()));
        return own != null || object.kind() != null || discovery == null ? own : discovery.resource(object);
    }
}
