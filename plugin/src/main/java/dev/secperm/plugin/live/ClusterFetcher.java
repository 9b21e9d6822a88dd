package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Listing;
import dev.secperm.plugin.api.Reply;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fetches side by side whatever the engine has missed. */
public final class ClusterFetcher implements Fetcher {
    /** Enough to hide the latency, and well within what an API server's fairness queues take from one user. */
    private static final int REQUESTS_AT_ONCE = 16;

    private static final int WORTH_A_LIST = 40;
    private static final Set<String> ALWAYS_SERVED =
            Set.of("", "apps", "batch", "storage.k8s.io", "rbac.authorization.k8s.io", "authentication.k8s.io");

    private final ApiClient api;
    private final Discovery discovery;

    public ClusterFetcher(ApiClient api, Discovery discovery) {
        this.api = api;
        this.discovery = discovery;
    }

    @Override
    public Snapshot fetch(Snapshot known, Set<Query> missed) {
        Snapshot.Builder snapshot = known.builder();
        discovery.expect(missed.stream()
                .map(Query::kind)
                .filter(kind -> kind != Kind.OTHER && !ALWAYS_SERVED.contains(kind.group()))
                .map(Kind::group)
                .distinct()
                .toList());
        List<Query> singles = new ArrayList<>();
        missed.stream()
                .collect(Collectors.groupingBy(Query::kind, LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, queries) ->
                        singles.addAll(fetchTogether(kind, queries, snapshot) ? List.of() : queries));
        // Discovery may still be under way, and the kinds that every cluster has need not wait for it.
        singles.sort(Comparator.comparing(
                query -> !ALWAYS_SERVED.contains(query.kind().group())));
        Queue<Runnable> underWay = new ArrayDeque<>();
        for (Query query : singles) {
            if (underWay.size() == REQUESTS_AT_ONCE) {
                underWay.remove().run();
            }
            start(query, snapshot).ifPresent(underWay::add);
        }
        underWay.forEach(Runnable::run);
        return snapshot.build();
    }

    /** Answers many queries by one list, of which it keeps only what they ask for. False if they are few, or the list is refused. */
    private boolean fetchTogether(Kind kind, List<Query> queries, Snapshot.Builder snapshot) {
        String apiVersion = queries.size() < WORTH_A_LIST || kind == Kind.OTHER ? null : servedVersion(kind);
        if (apiVersion == null) {
            return false;
        }
        Set<Query> asked = Set.copyOf(queries);
        String first = queries.get(0).namespace();
        ApiPath path = listPath(
                kind,
                apiVersion,
                ApiPath.canName(first)
                                && queries.stream()
                                        .allMatch(query -> query.namespace().equals(first))
                        ? first
                        : "");
        // Helm's release records are large, and no pod mounts them.
        Reply reply = api.list(
                kind == Kind.SECRET ? path.with("fieldSelector", "type!=helm.sh/release.v1") : path,
                ApiClient.OBJECTS,
                body -> {
                    Resource object = listed(kind, body);
                    if (asked.contains(Query.one(
                                    kind, object.ref().namespace(), object.ref().name()))
                            || asked.contains(Query.all(kind, object.ref().namespace()))) {
                        snapshot.addBeneath(object);
                    }
                });
        if (reply.ok()) {
            queries.forEach(query -> snapshot.settle(query, reply.unfound()));
        }
        return reply.ok();
    }

    private static ApiPath listPath(Kind kind, String apiVersion, String namespace) {
        ApiPath collection = ApiPath.collection(apiVersion, namespace, kind.plural());
        return kind == Kind.EVENT ? collection.with("fieldSelector", "type=Warning") : collection;
    }

    private static Resource listed(Kind kind, Mapping body) {
        return Resource.of(body, kind.apiVersion(), kind.title(), "");
    }

    /** Sends the first request for a query, and returns what finishes it. A query that needs no request is settled at once. */
    private Optional<Runnable> start(Query query, Snapshot.Builder snapshot) {
        Kind kind = query.kind();
        if (kind == Kind.OTHER) {
            return Optional.of(startOthers(query, snapshot));
        }
        String apiVersion =
                ApiPath.canName(query.name()) && ApiPath.canName(query.namespace()) ? servedVersion(kind) : null;
        if (apiVersion == null) {
            snapshot.settle(query, new Lookup.Absent());
            return Optional.empty();
        }
        return Optional.of(startServed(query, apiVersion, snapshot));
    }

    private Runnable startServed(Query query, String apiVersion, Snapshot.Builder snapshot) {
        Kind kind = query.kind();
        ApiPath collection = ApiPath.collection(apiVersion, query.namespace(), kind.plural());
        if (query.name().isEmpty()) {
            ApiPath path = listPath(kind, apiVersion, query.namespace());
            Listing listing = api.startList(path, ApiClient.OBJECTS);
            return () -> snapshot.settle(
                    query,
                    listing.drain(body -> snapshot.addBeneath(listed(kind, body)))
                            .unfound());
        }
        CompletableFuture<Reply> pending = kind == Kind.CALLER
                ? api.ask(collection, Nodes.mapping("apiVersion", apiVersion, "kind", kind.title()))
                : api.start(collection.child(query.name()), ApiClient.OBJECTS);
        return () -> {
            Reply reply = api.await(pending);
            if (reply.ok()) {
                snapshot.addBeneath(new Resource(query.ref(), kind.apiVersion(), kind, reply.body()));
            }
            snapshot.settle(query, reply.unfound());
        };
    }

    private Runnable startOthers(Query query, Snapshot.Builder snapshot) {
        String[] parts = query.namespace().split("/", 2);
        Resource type = discovery.served(parts[0], parts[1]);
        ApiPath collection = type == null ? null : discovery.collection(type);
        if (type == null || collection == null) {
            return () -> snapshot.settle(
                    query, type == null ? new Lookup.Absent() : new Lookup.Withheld("could not be found by discovery"));
        }
        Listing listing = api.startList(collection, ApiClient.OBJECTS);
        return () -> snapshot.settle(
                query,
                listing.drain(body -> snapshot.addBeneath(Resource.of(body, type.apiVersion(), parts[1], "")))
                        .unfound());
    }

    /**
     * Null if the cluster lacks the kind. A server answers 403 before 404, so only discovery can tell a forbidden kind
     * from a missing one.
     */
    private @Nullable String servedVersion(Kind kind) {
        if (ALWAYS_SERVED.contains(kind.group()) || discovery.versions(kind.group()) == null) {
            return kind.apiVersion();
        }
        Resource type = discovery.served(kind.group(), kind.title());
        return type == null ? null : type.apiVersion();
    }
}
