package dev.secperm.plugin.live;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.rbac.Can;
import dev.secperm.rbac.Permission;

/** Has the API server, with all its authorizers, check an answer. */
public final class AccessReviews {
    private AccessReviews() {}

    /** Adds the server's verdict. The answer is unchanged if the caller may not create the review. */
    public static Can check(ApiClient api, Can can) {
        Permission wanted = can.wanted();
        String[] resource = wanted.resource().split("/", 2);
        Mapping spec = Nodes.mapping(
                "user",
                can.rights().user().name(),
                "groups",
                can.rights().user().groups(),
                "nonResourceAttributes",
                wanted.url() ? Nodes.mapping("verb", wanted.verb(), "path", wanted.resource()) : null,
                "resourceAttributes",
                wanted.url()
                        ? null
                        : Nodes.mapping(
                                "verb",
                                wanted.verb(),
                                "group",
                                wanted.group(),
                                "resource",
                                resource[0],
                                "subresource",
                                resource.length == 2 ? resource[1] : null,
                                "name",
                                wanted.name(),
                                "namespace",
                                can.scope()));
        String version = "authorization.k8s.io/v1";
        // A namespace's admin may ask about that namespace.
        boolean local = !wanted.url() && !can.scope().isEmpty();
        String kind = (local ? "Local" : "") + "SubjectAccessReview";
        Reply reply = api.await(api.ask(
                ApiPath.collection(version, local ? can.scope() : "", Kind.pluralOf(kind)),
                Nodes.mapping("apiVersion", version, "kind", kind, "spec", spec)));
        return reply.ok() ? can.withServer(reply.body().mapping("status").isTrue("allowed")) : can;
    }
}
