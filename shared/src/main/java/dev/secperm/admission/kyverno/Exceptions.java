package dev.secperm.admission.kyverno;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Rules;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Kyverno's two kinds of PolicyException. If one exists, Kyverno is assumed to have exceptions enabled. */
final class Exceptions {
    private static final Mapping NONE = names(List.of());

    private record Conditions(Resource exception) implements Derivation<Rules> {
        @Override
        public Rules from(Snapshot snapshot) {
            return Rules.of(exception.spec().only(List.of("matchConditions")), true);
        }
    }

    private Exceptions() {}

    /** The value of {@code exceptions} for a CEL policy; null if the object is exempt from it. */
    static @Nullable Mapping forCel(Resource policy, Inputs inputs, Mapping object) {
        List<Mapping> partial = new ArrayList<>();
        for (Resource exception : all("policies.kyverno.io", inputs.review())) {
            Mapping spec = exception.spec();
            boolean named = Lists.any(
                    spec.mappings("policyRefs"),
                    ref -> policy.ref().name().equals(ref.text("name"))
                            && policy.ref().kind().equals(ref.text("kind")));
            if (named && holds(exception, inputs, object)) {
                if (spec.list("images").isEmpty() && spec.list("allowedValues").isEmpty()) {
                    return null;
                }
                partial.add(spec);
            }
        }
        return partial.isEmpty() ? NONE : names(partial);
    }

    /** The classic exceptions that name this policy and, unless {@code rule} is null, that rule. */
    static List<Resource> forClassic(Resource policy, @Nullable String rule, Review review) {
        ObjectRef ref = policy.ref();
        String name = ref.namespace().isEmpty() ? ref.name() : ref.namespace() + "/" + ref.name();
        return Lists.filter(
                all("kyverno.io", review),
                exception -> Lists.any(
                        exception.spec().mappings("exceptions"),
                        entry -> name.equals(entry.text("policyName"))
                                && (rule == null || Glob.any(entry.texts("ruleNames"), rule))));
    }

    private static boolean holds(Resource exception, Inputs inputs, Mapping object) {
        try {
            Rules rules = inputs.review().snapshot().derived(new Conditions(exception));
            return rules.apply(rules.scope(inputs.of(object, Mapping.EMPTY)));
        } catch (BadInputException e) {
            // CEL quotes values in its messages.
            String why = Confidential.scrubbed(e.error().message(), object, JsonWriter.text(exception.spec()));
            throw new Undecidable("in " + exception.ref().display() + ", " + why);
        }
    }

    private static Mapping names(List<Mapping> specs) {
        return Nodes.mapping(
                "exceptions",
                Nodes.mapping(
                        "allowedImages",
                                specs.stream()
                                        .flatMap(spec -> spec.list("images").stream())
                                        .toList(),
                        "allowedValues",
                                specs.stream()
                                        .flatMap(spec -> spec.list("allowedValues").stream())
                                        .toList()));
    }

    private static List<Resource> all(String group, Review review) {
        Query query = Query.others(group, "PolicyException");
        if (review.snapshot().find(query) instanceof Lookup.Withheld withheld) {
            review.note(Cause.assumed("no PolicyException exempts it; their list " + withheld.reason()));
        }
        return review.snapshot().list(query);
    }
}
