package dev.secperm.admission.request;

import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.Schema;
import dev.secperm.snapshot.Selector;
import java.util.List;

/** Gatekeeper's {@code match}, which secperm's policies share. Every part must hold, and an empty part always does. */
public record Match(
        List<Kinds> kinds,
        String scope,
        List<String> namespaces,
        List<String> excludedNamespaces,
        Selector labels,
        Selector namespaceLabels,
        String name,
        List<String> excludedUsers) {
    public static final List<String> FIELDS = List.of(
            "kinds",
            "scope",
            "namespaces",
            "excludedNamespaces",
            "labelSelector",
            "namespaceSelector",
            "name",
            "source");

    public record Kinds(List<String> groups, List<String> kinds) {
        boolean take(String group, String kind) {
            return takes(groups, group) && takes(kinds, kind);
        }

        boolean overlap(Kinds other) {
            return overlap(groups, other.groups) && overlap(kinds, other.kinds);
        }

        private static boolean takes(List<String> entries, String value) {
            return entries.isEmpty() || entries.contains(value) || entries.contains("*");
        }

        private static boolean overlap(List<String> a, List<String> b) {
            return takes(a, "*") || a.stream().anyMatch(value -> takes(b, value));
        }
    }

    public static Match of(Mapping match) {
        return new Match(
                match.mappings("kinds").stream()
                        .map(entry -> new Kinds(
                                Schema.only(entry, "an item of kinds", "apiGroups", "kinds")
                                        .texts("apiGroups"),
                                entry.texts("kinds")))
                        .toList(),
                match.text("scope", "*"),
                match.texts("namespaces"),
                match.texts("excludedNamespaces"),
                Selector.of(match.mapping("labelSelector")),
                Selector.of(match.mapping("namespaceSelector")),
                match.text("name", ""),
                match.texts("excludedUsers"));
    }

    public boolean takes(String group, String kind) {
        for (Kinds entry : kinds) {
            if (entry.take(group, kind)) {
                return true;
            }
        }
        return kinds.isEmpty();
    }

    /** False only if no request can match both. */
    public boolean meets(Match other) {
        boolean sameKind = kinds.isEmpty()
                || other.kinds.isEmpty()
                || kinds.stream().anyMatch(mine -> other.kinds.stream().anyMatch(mine::overlap));
        return sameKind && !(apart(other) || other.apart(this));
    }

    /** Checks the kind, scope, namespace and user, which no mutation can change. */
    public boolean takesRequest(Review review) {
        Request request = review.request();
        boolean namespaced = !request.namespace().isEmpty();
        if (!takes(request.group(), request.kind()) || scope.equals(namespaced ? "Cluster" : "Namespaced")) {
            return false;
        }
        String namespace = request.resource().kind() == Kind.NAMESPACE
                ? request.resource().ref().name()
                : request.namespace();
        boolean inScope = namespace.isEmpty()
                || ((namespaces.isEmpty() || Glob.any(namespaces, namespace))
                        && !Glob.any(excludedNamespaces, namespace));
        return inScope
                && (excludedUsers.isEmpty()
                        || !Glob.any(excludedUsers, review.user().name()));
    }

    public Truth takesObject(Review review) {
        Mapping metadata = review.object().mapping("metadata");
        boolean named = name.isEmpty()
                || Glob.matches(name, metadata.text("name", ""))
                || (name.endsWith("*") && Glob.matches(name, metadata.text("generateName", "")));
        return named && labels.matches(metadata.mapping("labels"))
                ? review.namespaceMatches(namespaceLabels)
                : Truth.NO;
    }

    private boolean apart(Match other) {
        return (namespaceLabels.excludes(other.namespaceLabels)
                        || (!namespaces.isEmpty() && namespaces.stream().allMatch(other::leavesOut)))
                && namespaced();
    }

    /** Cluster-scoped objects pass every namespace filter, so only kinds that are known to have one can be kept apart. */
    private boolean namespaced() {
        return scope.equals("Namespaced")
                || (!kinds.isEmpty()
                        && kinds.stream()
                                .allMatch(entry -> !entry.kinds.isEmpty()
                                        && entry.kinds.stream()
                                                .map(Kind::named)
                                                .allMatch(kind -> kind != null && kind.namespaced())));
    }

    /**
     * Whether this match excludes every namespace that the pattern matches. For example, {@code kube-*} excludes {@code
     * kube-s*}.
     */
    private boolean leavesOut(String pattern) {
        return Glob.any(excludedNamespaces, pattern)
                || !(pattern.contains("*") || namespaces.isEmpty() || Glob.any(namespaces, pattern));
    }
}
