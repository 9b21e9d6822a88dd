package dev.secperm.rbac;

/**
 * One thing that a request does, as an authorizer is asked about it.
 *
 * @param resource with its subresource after a slash, or a URL path that starts with one
 * @param name empty for a request that names no object
 */
public record Permission(String verb, String group, String resource, String name) {
    /** What a rule's {@code nonResourceURLs: ["*"]} grants. No other rule covers it. */
    public static final String ANY_URL = "/\0*";

    public boolean url() {
        return resource.startsWith("/");
    }

    /** As {@code --can} takes it: {@code get deployments.apps/scale web}. */
    @Override
    public String toString() {
        int slash = resource.indexOf('/');
        String qualified = group.isEmpty() || url()
                ? resource.replace(ANY_URL, "*")
                : slash < 0
                        ? resource + "." + group
                        : resource.substring(0, slash) + "." + group + resource.substring(slash);
        return (verb + " " + qualified + " " + name).strip();
    }
}
