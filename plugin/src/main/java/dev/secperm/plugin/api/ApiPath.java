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
        Kind kind = query.kind();
        String path = (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion();
        ApiPath scope = query.namespace().isEmpty()
                ? new ApiPath(path)
                : new ApiPath(path).child("namespaces").child(query.namespace());
        return query.name().isEmpty()
                ? scope.child(kind.plural())
                : scope.child(kind.plural()).child(query.name());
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
