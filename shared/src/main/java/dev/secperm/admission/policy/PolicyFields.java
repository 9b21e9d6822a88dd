package dev.secperm.admission.policy;

import dev.secperm.admission.request.Match;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Schema;
import java.util.List;
import java.util.stream.Stream;

/** The strict reading that both kinds of policy share. */
final class PolicyFields {
    private PolicyFields() {}

    static Mapping spec(Resource policy, String... fields) {
        String kind = policy.ref().kind();
        Schema.only(policy.body(), kind, "apiVersion", "kind", "metadata", "spec", "status");
        policy.metadata().requiredText("name", "this " + kind);
        if (!policy.apiVersion().equals(Kind.MUTATION.apiVersion())) {
            throw new BadInputException(
                    policy.body().at(),
                    "this secperm reads " + Kind.MUTATION.apiVersion() + ", not " + policy.apiVersion());
        }
        return Schema.only(policy.spec(), kind + "'s spec", fields);
    }

    static Match match(Mapping spec, String... moreFields) {
        Mapping match = Schema.only(
                spec.mapping("match"),
                "match",
                Stream.of(Match.FIELDS, List.of("excludedUsers"), List.of(moreFields))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        Schema.choice(match, "scope", "*", "Cluster", "Namespaced");
        // secperm sees real requests only, so Gatekeeper's Generated would match nothing.
        Schema.choice(match, "source", "All", "Original");
        return Match.of(match);
    }
}
