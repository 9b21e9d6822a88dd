package dev.secperm.plugin.live;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Listing;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Progress;
import dev.secperm.report.ReplicaGroups;
import dev.secperm.snapshot.Query;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the objects of a cluster that make pods. Pods that no built-in controller owns are listed too, one for each
 * set of replicas.
 */
public record Inventory(ApiClient api, Discovery discovery) {

    /** An empty namespace stands for all. */
    public List<Resource> in(String namespace, Progress progress) {
        List<Kind> kinds = Lists.filter(
                List.of(Kind.values()),
                kind -> kind.runsPods()
                        && (kind != Kind.DEPLOYMENT_CONFIG || discovery.served(kind.group(), kind.title()) != null));
        List<Listing> listings =
                Lists.map(kinds, kind -> api.startList(ApiPath.of(Query.all(kind, namespace)), ApiClient.OBJECTS));
        List<Resource> found = new ArrayList<>();
        ReplicaGroups pods = new ReplicaGroups();
        for (int i = 0; i < kinds.size(); i++) {
            Kind kind = kinds.get(i);
            Reply reply = listings.get(i).drain(body -> {
                progress.tick("objects");
                Resource object = Resource.of(body, kind.apiVersion(), kind.title(), namespace);
                if (kind != Kind.POD) {
                    found.add(object);
                } else if (!madeByWorkload(object)) {
                    pods.add(object);
                }
            });
            if (!reply.ok()) {
                throw Failure.cluster(reply.message());
            }
        }
        return Lists.join(found, pods.representatives());
    }

    /** A custom controller may borrow the name of a built-in kind. */
    private static boolean madeByWorkload(Resource pod) {
        return Lists.any(pod.metadata().mappings("ownerReferences"), owner -> {
            Kind kind = Kind.of(owner.text("apiVersion", ""), owner.text("kind", ""));
            return owner.isTrue("controller") && kind != null && kind.runsPods();
        });
    }
}
