package dev.secperm.rbac;

import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One rule of a role. */
public record PolicyRule(
        List<String> verbs,
        List<String> groups,
        List<String> resources,
        List<String> names,
        List<String> urls,
        Mapping node) {
    public static PolicyRule of(Mapping node) {
        return new PolicyRule(
                node.texts("verbs"),
                node.texts("apiGroups"),
                node.texts("resources"),
                node.texts("resourceNames"),
                node.texts("nonResourceURLs"),
                node);
    }

    /** A wildcard in the permission is matched by a wildcard alone, so this also tells whether the rule covers it. */
    public boolean allows(Permission wanted) {
        if (!has(verbs, wanted.verb())) {
            return false;
        } else if (wanted.url()) {
            return urls.stream()
                    .anyMatch(url -> url.equals(wanted.resource())
                            || url.equals("*")
                            || (url.endsWith("*")
                                    && !wanted.resource().equals(Permission.ANY_URL)
                                    && wanted.resource().startsWith(url.replaceFirst("\\*+$", ""))));
        }
        return has(groups, wanted.group())
                && hasResource(wanted.resource())
                && (names.isEmpty() || (!wanted.name().isEmpty() && names.contains(wanted.name())));
    }

    /** As in {@code get, list on pods, deployments.apps named web}. */
    public String describe() {
        Stream<String> targets = groups.stream()
                .flatMap(group ->
                        resources.stream().map(resource -> new Permission("", group, resource, "").toString()));
        return String.join(", ", verbs) + " on "
                + Stream.concat(targets, urls.stream()).collect(Collectors.joining(", "))
                + (names.isEmpty() ? "" : " named " + String.join(", ", names));
    }

    private boolean hasResource(String resource) {
        int slash = resource.indexOf('/');
        return has(resources, resource) || (slash > 0 && resources.contains("*" + resource.substring(slash)));
    }

    private static boolean has(List<String> entries, String value) {
        return entries.contains(value) || entries.contains("*");
    }
}
