package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A label selector. An empty one selects everything. */
public record Selector(List<Term> terms) {
    public record Term(String key, String operator, List<String> values) {
        public boolean matches(Mapping labels) {
            return accepts(labels.text(key));
        }

        private boolean accepts(@Nullable String value) {
            return switch (operator) {
                case "In" -> value != null && values.contains(value);
                case "NotIn" -> value == null || !values.contains(value);
                case "Exists" -> value != null;
                default -> value == null;
            };
        }

        private boolean excludes(Term other) {
            return key.equals(other.key)
                    && switch (operator) {
                        case "In" -> !Lists.any(values, other::accepts);
                        case "DoesNotExist" -> !other.accepts(null);
                        default -> false;
                    };
        }
    }

    public static Selector of(Mapping selector) {
        Schema.only(selector, "a selector", "matchLabels", "matchExpressions");
        List<Term> terms = new ArrayList<>();
        Mapping labels = selector.mapping("matchLabels");
        labels.fields().keySet().forEach(key -> terms.add(new Term(key, "In", List.of(labels.text(key, "")))));
        for (Mapping term : selector.mappings("matchExpressions")) {
            Schema.only(term, "a selector's expression", "key", "operator", "values")
                    .requiredText("operator", "a selector's expression");
            terms.add(new Term(
                    term.requiredText("key", "a selector's expression").value(),
                    Schema.choice(term, "operator", "In", "NotIn", "Exists", "DoesNotExist"),
                    term.texts("values")));
        }
        return new Selector(terms);
    }

    public boolean matches(Mapping labels) {
        return terms.isEmpty() || terms.stream().allMatch(term -> term.matches(labels));
    }

    /** True only if no labels can match both. */
    public boolean excludes(Selector other) {
        return Lists.any(terms, mine -> Lists.any(other.terms, its -> mine.excludes(its) || its.excludes(mine)));
    }

    /** As kubectl's {@code -l} takes it. */
    @Override
    public String toString() {
        return terms.stream()
                .map(term -> switch (term.operator) {
                    case "Exists" -> term.key;
                    case "DoesNotExist" -> "!" + term.key;
                    default ->
                        term.key + " " + term.operator.toLowerCase(Locale.ROOT) + " (" + String.join(",", term.values)
                                + ")";
                })
                .collect(Collectors.joining(","));
    }
}
