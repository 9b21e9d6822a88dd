package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import java.util.List;

/**
 * One thing that a request does, as an authorizer is asked about it.
 *
 * @param resource with its subresource after a slash, or a URL path that starts with one
 * @param name empty for a request that names no object
 */
public record Permission(String verb, String group, String resource, String name) {
    /** What a rule's {@code nonResourceURLs: ["*"]} grants. No other rule covers it. */
    public static final String ANY_URL = "/\0*";

    /** Any one of these lets a pod use the SCC or PSP. PodSecurityPolicy admission still accepts its former API group. */
    public static List<Permission> toUse(Kind policyKind, String name) {
        return Lists.map(
                policyKind == Kind.PSP ? List.of(policyKind.group(), "extensions") : List.of(policyKind.group()),
                group -> new Permission("use", group, policyKind.plural(), name));
    }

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
