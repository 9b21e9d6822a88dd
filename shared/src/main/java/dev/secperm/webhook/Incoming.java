package dev.secperm.webhook;

import dev.secperm.admission.request.Request;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Schema;
import org.jspecify.annotations.Nullable;

/** The request in an AdmissionReview. It is null for an operation that stores nothing. */
record Incoming(String uid, @Nullable Request request) {
    static Incoming of(Mapping review) {
        if (!"AdmissionReview".equals(review.text("kind"))
                || !"admission.k8s.io/v1".equals(review.text("apiVersion"))
                || !review.has("request")) {
            throw new BadInputException(
                    null, "the body must be an AdmissionReview of admission.k8s.io/v1, with a request");
        }
        Mapping request = review.mapping("request");
        String uid = request.requiredText("uid", "the request").value();
        request.requiredText("operation", "the request");
        String operation = Schema.choice(request, "operation", "CREATE", "UPDATE", "DELETE", "CONNECT");
        if (operation.equals("DELETE") || operation.equals("CONNECT")) {
            return new Incoming(uid, null);
        } else if (!request.has("object")) {
            throw new BadInputException(null, "a request to " + operation + " needs an object");
        }
        return new Incoming(
                uid,
                new Request(
                        resource(request),
                        Request.Operation.valueOf(operation),
                        request.has("oldObject") ? request.mapping("oldObject") : null,
                        User.of(request.mapping("userInfo")),
                        request.text("subResource", ""),
                        request.isTrue("dryRun")));
    }

    private static Resource resource(Mapping request) {
        Mapping object = request.mapping("object");
        Mapping type = request.mapping("kind");
        String group = type.text("group", "");
        String apiVersion = object.text("apiVersion", (group.isEmpty() ? "" : group + "/") + type.text("version", ""));
        Resource read = Resource.of(object, apiVersion, object.text("kind", type.text("kind", "")), "");
        Kind kind = read.kind();
        String namespace = kind != null && !kind.namespaced()
                ? ""
                : request.text("namespace", read.ref().namespace());
        return new Resource(
                new ObjectRef(read.ref().kind(), namespace, read.ref().name()), apiVersion, kind, object);
    }
}
