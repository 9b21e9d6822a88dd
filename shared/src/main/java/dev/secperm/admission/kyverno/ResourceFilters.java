package dev.secperm.admission.kyverno;

import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The requests that Kyverno never sees, because of its ConfigMap's resourceFilters or its webhooks' selectors. Without the
 * ConfigMap, the defaults of its chart apply.
 */
final class ResourceFilters {
    private static final String USUAL = "[*,kube-system,*][*,kube-public,*][*,kube-node-lease,*][ReplicaSet,*,*]";
    private static final Pattern FILTER =
            Pattern.compile("\\[\\s*([^,\\[\\]\\s]*)\\s*,\\s*([^,\\[\\]\\s]*)\\s*,\\s*([^,\\[\\]\\s]*)\\s*]");

    private record Filters(String home) implements Derivation<List<MatchResult>> {
        @Override
        public List<MatchResult> from(Snapshot snapshot) {
            Resource settings =
                    snapshot.find(Query.one(Kind.CONFIG_MAP, home, "kyverno")).orNull();
            String usual = USUAL + "[*," + home + ",*]";
            return FILTER.matcher(
                            settings == null
                                    ? usual
                                    : settings.body().mapping("data").text("resourceFilters", usual))
                    .results()
                    .toList();
        }
    }

    private ResourceFilters() {}

    static boolean hide(Review review) {
        Request request = review.request();
        List<Webhook> installed = Stream.of(Webhook.MUTATING, Webhook.VALIDATING)
                .flatMap(kind -> Webhook.all(kind, review).stream())
                .filter(webhook -> webhook.name().matches("(mutate|validate)\\.kyverno\\.svc-(fail|ignore)"))
                .toList();
        String home = installed.stream()
                .map(Webhook::serviceNamespace)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("kyverno");
        return (!installed.isEmpty()
                        && !Lists.any(
                                installed,
                                webhook ->
                                        review.namespaceMatches(webhook.scope().namespaces()) != Truth.NO))
                || Lists.any(
                        review.snapshot().derived(new Filters(home)),
                        filter -> ClassicMatch.wildcard(filter.group(1).replaceFirst("/\\*$", ""), request.kind())
                                && ClassicMatch.wildcard(filter.group(2), request.namespace())
                                && ClassicMatch.wildcard(
                                        filter.group(3),
                                        request.resource().ref().name()));
    }
}
