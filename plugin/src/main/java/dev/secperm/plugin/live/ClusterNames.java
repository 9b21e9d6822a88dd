package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.SafeText;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.snapshot.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The names that tab completion offers from a cluster. */
public record ClusterNames(ConnectionFlags flags, Host host) {
    /** What can follow these words of a target: a type, a name, or {@code TYPE/NAME}. */
    public Stream<String> targets(List<String> words, String typed) {
        int slash = typed.indexOf('/');
        if (slash < 0 && (words.isEmpty() || words.get(0).contains("/"))) {
            return words.isEmpty()
                    ? Stream.concat(Targets.TYPES.stream().map(Kind::singular), Stream.of("apply"))
                    : Stream.of();
        }
        Kind kind = Kind.named(slash < 0 ? words.get(0) : typed.substring(0, slash));
        if (kind == null || !Targets.TYPES.contains(kind)) {
            return Stream.of();
        }
        return names(kind).map(name -> typed.substring(0, slash + 1) + name).filter(name -> !words.contains(name));
    }

    public Stream<String> names(Kind kind) {
        List<String> names = new ArrayList<>();
        try (ApiClient api = connect()) {
            api.list(
                    ApiPath.of(Query.all(kind, api.namespace())),
                    ApiClient.NAMES_ONLY,
                    item -> names.add(item.mapping("metadata").text("name", "")));
        }
        return names.stream().map(SafeText::of);
    }

    public List<Resource> objects(Targets targets) {
        try (ApiClient api = connect()) {
            List<Resource> found = new ArrayList<>();
            targets.fetch(api, new Discovery(api), found::add, missing -> {});
            return found;
        }
    }

    private ApiClient connect() {
        return new ApiClient(Connections.resolve(flags, host, true), host);
    }
}
