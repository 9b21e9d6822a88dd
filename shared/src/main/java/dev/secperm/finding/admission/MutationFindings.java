package dev.secperm.finding.admission;

import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.Mutations;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.settling.Downstream;
import dev.secperm.admission.settling.Overlaps;
import dev.secperm.admission.settling.Proof;
import dev.secperm.admission.settling.Witness;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges a set of mutations without an object. Each finding goes to the first of its rules that is being judged. */
public final class MutationFindings {
    public static final FindingType CYCLE = FindingType.of("mutation-cycle", Severity.ERROR, "mutations never settle");

    public static final FindingType UNPROVEN =
            FindingType.of("mutation-unproven", Severity.WARNING, "mutations are not proved to settle");

    public static final FindingType CONFLICT =
            FindingType.of("mutation-conflict", Severity.WARNING, "two mutations write different values to one field");

    public static final FindingType UNSAFE =
            FindingType.of("mutation-unsafe", Severity.WARNING, "the API server will reject what a mutation does");

    static final String CYCLE_HELP =
            "make one rule's condition false for what the others write, or replace them by one rule that writes the final value.";

    private final Set<ObjectRef> judged;
    private final Map<ObjectRef, List<Finding>> findings = new HashMap<>();
    private final Set<ObjectRef> unproved = new HashSet<>();

    public MutationFindings(List<Mutation> rules, Set<ObjectRef> judged) {
        this.judged = judged;
        Mutations all = Mutations.of(rules);
        Overlaps overlaps = new Overlaps(Lists.map(all.rules(), Footprint::of));
        List<Footprint> asked = Lists.filter(
                overlaps.rules(), rule -> judged.contains(rule.rule().ref()));
        Proof.unproved(overlaps, asked).forEach(group -> judge(group, all));
        for (Footprint rule : asked) {
            for (Footprint other : overlaps.of(rule)) {
                if (other.rule().ref().name().compareTo(rule.rule().ref().name()) < 0) {
                    conflict(other, rule);
                } else if (!judged.contains(other.rule().ref())) {
                    conflict(rule, other);
                }
            }
            Downstream.Rejection rejection = Downstream.of(rule);
            if (rejection != null) {
                report(
                        List.of(rule),
                        Finding.of(UNSAFE, rejection.what())
                                .because(describe(rule))
                                .because(Cause.derived(rejection.why())),
                        rejection.cure());
            }
        }
    }

    public List<Finding> about(ObjectRef rule) {
        return findings.getOrDefault(rule, List.of());
    }

    public boolean proved(ObjectRef rule) {
        return !unproved.contains(rule);
    }

    private void judge(List<Footprint> group, Mutations all) {
        group.forEach(rule -> unproved.add(rule.rule().ref()));
        Witness witness =
                group.stream().anyMatch(rule -> judged.contains(rule.rule().ref())) ? Witness.search(group, all) : null;
        List<Cause> rules = group.stream().map(MutationFindings::describe).toList();
        if (witness == null) {
            String names = group.stream().map(rule -> rule.rule().ref().name()).collect(Collectors.joining(", "));
            report(
                    group,
                    Finding.of(UNPROVEN, "settling is not proved for " + names)
                            .because(rules)
                            .because(
                                    Cause.derived(
                                            "these rules may write fields that they also read, although none of the objects that were tried shows a cycle")),
                    "write a constant, or act only when self == null. Until then the webhook bounds the passes, and changes nothing if they run out.");
        } else {
            Request request = witness.request();
            report(
                    group,
                    Finding.of(CYCLE, witness.outcome().message())
                            .because(rules)
                            .because(Cause.derived("for example on " + request.operation()
                                    + (request.namespace().isEmpty() ? "" : " in namespace " + request.namespace())
                                    + " of "
                                    + JsonWriter.text(request.resource().body()))),
                    CYCLE_HELP);
        }
    }

    private void conflict(Footprint earlier, Footprint later) {
        if (!earlier.rule().match().labels().excludes(later.rule().match().labels())
                && earlier.clashes(later)
                && !earlier.readsWritesOf(later)
                && !later.readsWritesOf(earlier)
                && !(earlier.readsWritesOf(earlier) && later.readsWritesOf(later))) {
            boolean conditional = earlier.rule().when() != null || later.rule().when() != null;
            report(
                    List.of(later, earlier),
                    Finding.of(
                                    CONFLICT,
                                    later.rule().ref().name() + " overwrites what "
                                            + earlier.rule().ref().name() + " writes")
                            .keyedBy(List.of(later.rule().ref(), earlier.rule().ref()))
                            .provided(Premise.BOTH_RULES_APPLY.unless(!conditional))
                            .because(describe(earlier))
                            .because(describe(later))
                            .because(Cause.derived("neither looks at the other's value, so the later name wins")),
                    "keep one of them, make their matches exclude each other, or have one act only when self == null.");
        }
    }

    private void report(List<Footprint> rules, Finding.Draft draft, String help) {
        rules.stream()
                .map(Footprint::rule)
                .filter(rule -> judged.contains(rule.ref()))
                .findFirst()
                .ifPresent(rule -> findings.computeIfAbsent(rule.ref(), ref -> new ArrayList<>())
                        .add(draft.at(rule.resource().spec().at()).cure(help)));
    }

    private static Cause describe(Footprint rule) {
        String writes = rule.writes().stream()
                .map(write ->
                        write.place() + (write.constant() == null ? "" : " to " + Nodes.display(write.constant())))
                .collect(Collectors.joining(" and "));
        Mapping spec = rule.rule().resource().spec();
        return Cause.written(
                        rule.rule().ref().name() + " sets " + writes
                                + (spec.has("when")
                                        ? " when "
                                                + spec.text("when", "").strip().replaceAll("\\s+", " ")
                                        : ""),
                        spec.at())
                .in(rule.rule().ref());
    }
}
