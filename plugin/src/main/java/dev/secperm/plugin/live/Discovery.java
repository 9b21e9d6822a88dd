package dev.secperm.plugin.live;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.snapshot.Lookup;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out what a cluster serves. It is asked only about kinds that not every cluster has. */
public final class Discovery {
    private static final String GROUPS = "/apis";

    private final ApiClient api;
    private final Map<String, CompletableFuture<Reply>> documents = new ConcurrentHashMap<>();

    public Discovery(ApiClient api) {
        this.api = api;
    }

    /** Asks for the list of groups now, so that it is there when it is needed. */
    public Discovery started() {
        start(GROUPS);
        return this;
    }

    /** Asks for the kinds of all these groups side by side. */
    void expect(List<String> groups) {
        groups.forEach(group ->
                Objects.requireNonNullElse(versions(group), List.<String>of()).forEach(this::startVersion));
    }

    /** The versions of a group, the preferred one first; none if the cluster lacks it. Null if it would not say. */
    public @Nullable List<String> versions(String group) {
        Mapping groups = document(GROUPS);
        return groups.has("groups")
                ? groups.mappings("groups").stream()
                        .filter(entry -> group.equals(entry.text("name")))
                        .flatMap(entry -> entry.mappings("versions").stream())
                        .map(version -> version.text("groupVersion", ""))
                        .toList()
                : null;
    }

    /**
     * A kind under the first version of its group that serves it, as an object with no name; null if none does. If the
     * server will not describe a version, that version is assumed to serve the kind.
     */
    @Nullable
    Resource served(String group, String title) {
        return (group.isEmpty() ? List.of("v1") : Objects.requireNonNullElse(versions(group), List.<String>of()))
                .stream()
                        .map(version -> new Resource(new ObjectRef(title, "", ""), version, null, Mapping.EMPTY))
                        .filter(type -> resource(type) != null
                                || !version(type.apiVersion()).has("resources"))
                        .findFirst()
                        .orElse(null);
    }

    /** Each version of each group, alone and with each of its kinds, as a chart's {@code .Capabilities} has them. */
    public List<String> everyKind() {
        List<String> versions = document(GROUPS).mappings("groups").stream()
                .flatMap(group -> group.mappings("versions").stream())
                .map(version -> version.text("groupVersion", ""))
                .toList();
        Lists.plus(versions, "v1").forEach(this::startVersion);
        return Stream.concat(
                        versions.stream(),
                        Lists.plus(versions, "v1").stream()
                                .map(this::version)
                                .flatMap(served -> served.mappings("resources").stream()
                                        .map(resource ->
                                                served.text("groupVersion", "") + "/" + resource.text("kind", ""))))
                .distinct()
                .toList();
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
        return version(object.apiVersion()).mappings("resources").stream()
                .filter(resource -> object.ref().kind().equals(resource.text("kind"))
                        && !resource.text("name", "").contains("/"))
                .findFirst()
                .orElse(null);
    }

    /** What the cluster has under this object's name. */
    public Lookup find(Resource object) {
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

    private Mapping version(String apiVersion) {
        return document(ApiPath.groupVersion(apiVersion).text());
    }

    private void startVersion(String apiVersion) {
        start(ApiPath.groupVersion(apiVersion).text());
    }

    private Mapping document(String path) {
        start(path);
        return api.await(Objects.requireNonNull(documents.get(path))).body();
    }

    private void start(String path) {
        documents.computeIfAbsent(path, key -> api.start(new ApiPath(path), ApiClient.OBJECTS));
    }

    /** What the cluster serves under this name, as the part of a CRD that names a resource. Most users may not read the CRD itself. */
    public Optional<Resource> definition(String word) {
        Resource type = named(word);
        Mapping served = type == null ? null : resource(type);
        if (type == null || served == null) {
            return Optional.empty();
        }
        String group = Kind.groupOf(type.apiVersion());
        String plural = served.text("name", "");
        Mapping body = Nodes.mapping(
                "metadata", Nodes.mapping("name", plural + "." + group),
                "spec",
                        Nodes.mapping(
                                "group",
                                group,
                                "scope",
                                served.isTrue("namespaced") ? "Namespaced" : "Cluster",
                                "names",
                                Nodes.mapping(
                                        "plural",
                                        plural,
                                        "kind",
                                        type.ref().kind(),
                                        "shortNames",
                                        served.get("shortNames"))));
        return Optional.of(Resource.of(body, "apiextensions.k8s.io/v1", "CustomResourceDefinition", ""));
    }

    /** The served kind that a word on kubectl's command line names, as an object with no name; null if there is none. */
    @Nullable
    Resource named(String word) {
        String[] parts = word.toLowerCase(Locale.ROOT).split("\\.", 2);
        List<String> versions = Lists.join(
                parts.length == 1 ? List.of("v1") : List.of(),
                document(GROUPS).mappings("groups").stream()
                        .filter(group -> parts.length == 1
                                || parts[1].equals(group.text("name"))
                                || parts[1].matches("v[0-9]\\w*\\." + Pattern.quote(group.text("name", ""))))
                        .map(group -> group.mapping("preferredVersion").text("groupVersion", ""))
                        .toList());
        versions.forEach(this::startVersion);
        for (String version : versions) {
            for (Mapping entry : version(version).mappings("resources")) {
                String kind = entry.text("kind", "");
                if (!entry.text("name", "").contains("/")
                        && (List.of(entry.text("name", ""), kind.toLowerCase(Locale.ROOT))
                                        .contains(parts[0])
                                || entry.texts("shortNames").contains(parts[0]))) {
                    return new Resource(new ObjectRef(kind, "", ""), version, Kind.of(version, kind), Mapping.EMPTY);
                }
            }
        }
        return null;
    }
}
