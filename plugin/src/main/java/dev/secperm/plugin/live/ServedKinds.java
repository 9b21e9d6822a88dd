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
        given.forEach(object ->
                existing.put((namespaced(object) ? object : object.inNamespace("")).ref(), new Lookup.Found(object)));
    }

    @Override
    public boolean namespaced(Resource object) {
        Mapping entry = entry(object);
        return entry == null ? !object.ref().namespace().isEmpty() : entry.isTrue("namespaced");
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
