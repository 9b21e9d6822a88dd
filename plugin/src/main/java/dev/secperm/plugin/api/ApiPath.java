package dev.secperm.plugin.api;

import dev.secperm.manifest.Kind;
import dev.secperm.plugin.host.Failure;
import dev.secperm.snapshot.Query;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** The path and query of a request, with every name escaped. */
public record ApiPath(String text) {
    public static final ApiPath VERSION = new ApiPath("/version");

    public static ApiPath of(Query query) {
        ApiPath collection = collection(
                query.kind().apiVersion(), query.namespace(), query.kind().plural());
        return query.name().isEmpty() ? collection : collection.child(query.name());
    }

    public static ApiPath groupVersion(String apiVersion) {
        String group = Kind.groupOf(apiVersion);
        return group.isEmpty()
                ? new ApiPath("/api").child(apiVersion)
                : new ApiPath("/apis").child(group).child(apiVersion.substring(group.length() + 1));
    }

    public static ApiPath collection(String apiVersion, String namespace, String plural) {
        return (namespace.isEmpty()
                        ? groupVersion(apiVersion)
                        : groupVersion(apiVersion).child("namespaces").child(namespace))
                .child(plural);
    }

    /** Whether an object could have this name. Others would change the meaning of a path, escaped or not. */
    public static boolean canName(String name) {
        return !name.equals(".") && !name.equals("..") && !name.contains("/") && !name.contains("%");
    }

    public ApiPath child(String name) {
        if (!canName(name)) {
            throw Failure.usage("\"" + name + "\" cannot be the name of a Kubernetes object");
        }
        return new ApiPath(text + "/" + escape(name));
    }

    public ApiPath with(String parameter, String value) {
        return new ApiPath(text + (text.contains("?") ? "&" : "?") + parameter + "=" + escape(value));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
