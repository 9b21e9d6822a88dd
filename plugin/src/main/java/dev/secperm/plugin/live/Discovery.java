package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.snapshot.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out what a cluster serves. It is asked only about kinds that not every cluster has. */
public final class Discovery {
    private final ApiClient api;
    private final Map<String, Mapping> documents = new HashMap<>();

    public Discovery(ApiClient api) {
        this.api = api;
    }

    /** The versions of a group, the preferred one first; none if the cluster lacks it. Null if it would not say. */
    @Nullable
    List<String> versions(String group) {
        Mapping groups = document("/apis");
        return groups.has("groups")
                ? groups.mappings("groups").stream()
                        .filter(entry -> group.equals(entry.text("name")))
                        .flatMap(entry -> entry.mappings("versions").stream())
                        .map(version -> version.text("groupVersion", ""))
                        .toList()
                : null;
    }

    /** The collection that holds an object; null if the cluster does not serve its kind. */
    public @Nullable ApiPath collection(Resource object) {
        Kind kind = object.kind();
        Mapping served =
                kind == null ? resource(object) : Nodes.mapping("name", kind.plural(), "namespaced", kind.namespaced());
        return served == null
                ? null
                : ApiPath.collection(
                        object.apiVersion(),
                        served.isTrue("namespaced") ? object.ref().namespace() : "",
                        served.text("name", ""));
    }

    /** The entry for an object's kind, with its {@code name} and whether it is {@code namespaced}; null if it is not served. */
    @Nullable
    Mapping resource(Resource object) {
        return document(ApiPath.groupVersion(object.apiVersion()).text()).mappings("resources").stream()
                .filter(resource -> object.ref().kind().equals(resource.text("kind"))
                        && !resource.text("name", "").contains("/"))
                .findFirst()
                .orElse(null);
    }

    /** What the cluster has under this object's name. */
    Lookup find(Resource object) {
        ApiPath collection = collection(object);
        return collection == null || object.ref().name().isEmpty()
                ? new Lookup.Absent()
                : lookup(
                        object,
                        api.await(api.start(collection.child(object.ref().name()), ApiClient.OBJECTS)));
    }

    private static Lookup lookup(Resource object, Reply reply) {
        return reply.ok() ? new Lookup.Found(object.withBody(reply.body())) : reply.unfound();
    }

    private Mapping document(String path) {
        return documents.computeIfAbsent(
                path,
                key -> api.await(api.start(new ApiPath(path), ApiClient.OBJECTS))
                        .body());
    }
}
