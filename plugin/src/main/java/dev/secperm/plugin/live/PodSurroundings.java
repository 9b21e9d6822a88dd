package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.images.Surroundings;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks in the input, and then in the cluster if there is one. */
public final class PodSurroundings implements Surroundings {
    private final List<Resource> objects;
    private final List<Workload> workloads;
    private final @Nullable ApiClient api;
    private final Map<List<String>, Optional<Mapping>> secrets = new HashMap<>();
    private @Nullable Map<String, String> architectures;

    public PodSurroundings(List<Resource> objects, List<Workload> workloads, @Nullable ApiClient api) {
        this.objects = objects;
        this.workloads = workloads;
        this.api = api;
    }

    @Override
    public synchronized String architecture(String node) {
        if (architectures == null) {
            Map<String, String> found = new HashMap<>();
            if (api != null) {
                api.list(
                        ApiPath.collection("v1", "", "nodes"),
                        ApiClient.NAMES_ONLY,
                        each -> found.put(
                                each.mapping("metadata").text("name", ""),
                                each.mapping("metadata").mapping("labels").text("kubernetes.io/arch", "")));
            }
            Set<String> kinds = Set.copyOf(found.values());
            found.put("", kinds.size() == 1 ? kinds.iterator().next() : "");
            architectures = found;
        }
        return architectures.getOrDefault(node, architectures.getOrDefault("", ""));
    }

    @Override
    public synchronized List<Mapping> secrets(String namespace, List<String> names) {
        return names.stream()
                .flatMap(name ->
                        secrets.computeIfAbsent(List.of(namespace, name), key -> secret(namespace, name)).stream())
                .toList();
    }

    @Override
    public boolean oneImage() {
        return workloads.stream()
                        .flatMap(workload -> workload.containers().stream())
                        .map(Container::image)
                        .distinct()
                        .limit(2)
                        .count()
                < 2;
    }

    private Optional<Mapping> secret(String namespace, String name) {
        Query query = Query.one(Kind.SECRET, namespace, name);
        return objects.stream()
                .filter(object -> object.ref().equals(query.ref()))
                .map(Resource::body)
                .findFirst()
                .or(() -> Optional.ofNullable(api)
                        .filter(client -> ApiPath.canName(name) && ApiPath.canName(namespace))
                        .map(client -> client.await(client.start(ApiPath.of(query), ApiClient.OBJECTS)))
                        .filter(Reply::ok)
                        .map(Reply::body));
    }
}
