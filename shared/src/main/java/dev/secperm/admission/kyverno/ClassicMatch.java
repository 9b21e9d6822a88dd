package dev.secperm.admission.kyverno;

import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Selector;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The {@code match} or {@code exclude} of a classic rule, on one request. With {@code asPod}, a workload counts as a Pod, as
 * it does for an autogen copy.
 */
record ClassicMatch(Review review, boolean asPod) {

    static List<Mapping> filters(Mapping block) {
        return block.has("any") || block.has("all")
                ? Lists.join(block.mappings("any"), block.mappings("all"))
                : List.of(block);
    }

    Truth takes(Mapping block) {
        Stream<Truth> each = filters(block).stream().map(this::filter);
        return block.list("all").isEmpty() ? each.reduce(Truth.NO, Truth::or) : each.reduce(Truth.YES, Truth::and);
    }

    private Truth filter(Mapping filter) {
        Mapping resources = filter.mapping("resources");
        if (resources.fields().isEmpty() && !namesUsers(filter)) {
            return Truth.NO;
        }
        Request request = review.request();
        Mapping metadata = review.object().mapping("metadata");
        String namespace = request.resource().kind() == Kind.NAMESPACE
                ? request.resource().ref().name()
                : request.namespace();
        List<String> names = resources.has("name") ? List.of(resources.text("name", "")) : resources.texts("names");
        boolean taken = anyOrNone(resources.texts("kinds"), this::kind)
                && anyOrNone(resources.texts("operations"), request.operation().name()::equals)
                && anyOrNone(resources.texts("namespaces"), pattern -> wildcard(pattern, namespace))
                && anyOrNone(
                        names, pattern -> wildcard(pattern, metadata.text("name", metadata.text("generateName", ""))))
                && entries(resources.mapping("annotations"), metadata.mapping("annotations"))
                && entries(resources.mapping("selector").mapping("matchLabels"), metadata.mapping("labels"))
                && Selector.of(resources.mapping("selector").with("matchLabels", null))
                        .matches(metadata.mapping("labels"))
                && (!namesUsers(filter) || user(filter));
        return taken ? namespaceTaken(resources.mapping("namespaceSelector")) : Truth.NO;
    }

    private Truth namespaceTaken(Mapping selector) {
        Resource namespace = review.namespace();
        return namespace != null
                        && JsonWriter.text(selector.mapping("matchLabels")).matches(".*[*?].*")
                ? Truth.of(entries(selector.mapping("matchLabels"), namespace.labels()))
                        .and(review.namespaceMatches(Selector.of(selector.with("matchLabels", null))))
                : review.namespaceMatches(Selector.of(selector));
    }

    private static boolean namesUsers(Mapping filter) {
        return filter.has("subjects") || filter.has("roles") || filter.has("clusterRoles");
    }

    private boolean user(Mapping filter) {
        User user = review.user();
        return anyOrNone(filter.mappings("subjects"), subject -> switch (subject.text("kind", "")) {
                    case "Group" -> Lists.any(user.groups(), group -> wildcard(subject.text("name", ""), group));
                    case "ServiceAccount" ->
                        wildcard(
                                User.account(subject.text("namespace", ""), subject.text("name", ""))
                                        .name(),
                                user.name());
                    default -> wildcard(subject.text("name", ""), user.name());
                })
                && anyOrNone(
                        filter.texts("roles"), role -> roles(review, Kind.ROLE).contains(role))
                && anyOrNone(
                        filter.texts("clusterRoles"),
                        role -> roles(review, Kind.CLUSTER_ROLE).contains(role));
    }

    /** The roles of this kind that are bound to the requester, as Kyverno spells them. */
    static List<String> roles(Review review, Kind kind) {
        return new Rbac(review.snapshot(), DefaultRoles.KUBERNETES)
                .grants(review.user(), review.request().namespace()).stream()
                        .map(grant -> grant.binding().role())
                        .filter(role -> role.kind().equals(kind.title()))
                        .map(role -> kind == Kind.ROLE ? role.namespace() + ":" + role.name() : role.name())
                        .toList();
    }

    /** A selector is {@code Kind}, {@code version/Kind} or {@code group/version/Kind}, and may end in a subresource. */
    private boolean kind(String selector) {
        List<String> parts = List.of(selector.replaceFirst("^\\*/\\*$", "*").split("/", -1));
        return wildcard(
                        parts.get(parts.size() - 1),
                        asPod ? Kind.POD.title() : review.request().kind())
                && (parts.size() < 2 || !parts.get(parts.size() - 2).matches("[A-Z].*"))
                && (parts.size() < 3
                        || wildcard(parts.get(0), asPod ? "" : review.request().group()));
    }

    private static boolean entries(Mapping wanted, Mapping present) {
        return wanted.fields().entrySet().stream()
                .allMatch(entry -> present.fields().entrySet().stream()
                        .anyMatch(own -> wildcard(entry.getKey(), own.getKey())
                                && wildcard(Nodes.display(entry.getValue()), Nodes.display(own.getValue()))));
    }

    private static <T> boolean anyOrNone(List<T> wanted, Predicate<T> test) {
        return wanted.isEmpty() || Lists.any(wanted, test);
    }

    static boolean wildcard(String pattern, String text) {
        return pattern.contains("?")
                ? com.google.re2j.Pattern.matches(
                        "(?s)"
                                + com.google.re2j.Pattern.quote(pattern)
                                        .replace("\\*", ".*")
                                        .replace("\\?", "."),
                        text)
                : Glob.matches(pattern, text);
    }
}
