package dev.secperm.admission.settling;

import dev.secperm.admission.cel.Place;
import dev.secperm.admission.policy.Footprint;
import dev.secperm.evidence.Lists;
import dev.secperm.snapshot.Selector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Which mutations can meet on one object. Those that cannot need no joint proof. */
public final class Overlaps {
    private static final Place LABELS = Place.ROOT.key("metadata").key("labels");

    private final List<Footprint> rules;
    private final List<Selector> fixed;
    private final List<BitSet> candidates;
    private final Map<Footprint, Integer> indexes = new IdentityHashMap<>();
    private final Map<Footprint, List<Footprint>> met = new IdentityHashMap<>();

    public Overlaps(List<Footprint> rules) {
        this.rules = rules;
        List<Place> labelWrites = rules.stream()
                .flatMap(rule -> rule.writes().stream())
                .map(Footprint.Write::place)
                .filter(LABELS::overlaps)
                .distinct()
                .toList();
        // Only a label that no rule writes can keep two rules apart.
        fixed = Lists.map(
                rules,
                rule -> new Selector(Lists.filter(
                        rule.rule().match().labels().terms(),
                        term -> !Lists.any(labelWrites, LABELS.key(term.key())::overlaps))));
        candidates = candidates(fixed);
        rules.forEach(rule -> indexes.put(rule, indexes.size()));
    }

    public List<Footprint> rules() {
        return rules;
    }

    /** The other rules that this one can meet, in their order. */
    public List<Footprint> of(Footprint rule) {
        return met.computeIfAbsent(rule, unused -> meeting(Objects.requireNonNull(indexes.get(rule))));
    }

    private List<Footprint> meeting(int own) {
        return candidates.get(own).stream()
                .filter(other -> other != own
                        && !fixed.get(own).excludes(fixed.get(other))
                        && rules.get(own).meets(rules.get(other)))
                .mapToObj(rules::get)
                .toList();
    }

    /** Sorts the rules by their value for the label that most of them select by, so that not every pair has to be compared. */
    private static List<BitSet> candidates(List<Selector> selectors) {
        String key = selectors.stream()
                .flatMap(selector -> selector.terms().stream())
                .filter(term -> term.operator().equals("In"))
                .collect(Collectors.groupingBy(Selector.Term::key, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
        List<List<String>> values = Lists.map(
                selectors,
                selector -> selector.terms().stream()
                        .filter(term ->
                                term.key().equals(key) && term.operator().equals("In"))
                        .map(Selector.Term::values)
                        .findFirst()
                        .orElse(List.of()));
        Map<String, BitSet> byValue = new HashMap<>();
        BitSet anyValue = new BitSet();
        for (int i = 0; i < values.size(); i++) {
            anyValue.set(i, values.get(i).isEmpty());
            for (String value : values.get(i)) {
                byValue.computeIfAbsent(value, unused -> new BitSet()).set(i);
            }
        }
        return Lists.map(values, own -> {
            BitSet found = (BitSet) anyValue.clone();
            if (own.isEmpty()) {
                found.set(0, values.size());
            }
            own.forEach(value -> found.or(byValue.get(value)));
            return found;
        });
    }
}
