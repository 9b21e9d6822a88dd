package dev.secperm.fix.cures;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cures a refusal that does not say what it wants, as those of CEL and of other people's webhooks do not. It sets the permission
 * fields that the policy names, and keeps the fewest with which the pod is admitted.
 */
final class PolicyFields {
    private static final int MOST_ROUNDS = 3;
    private static final int MOST_NUMBERS = 6;
    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.-])[0-9]{1,10}(?![\\w-]|\\.[0-9])");

    private final FixContext context;
    private final Map<Set<Choice>, Admission> tried = new HashMap<>();

    /** Settings that are made together or not at all. Those for one field exclude each other. */
    record Choice(String field, List<Violation.Setting> settings) {}

    private PolicyFields(FixContext context) {
        this.context = context;
    }

    static List<Edit> propose(FixContext context) {
        Admission refused = context.report().admission();
        return clues(refused).isEmpty() ? List.of() : new PolicyFields(context).search(refused);
    }

    /** Curing one policy's objection may bring the next one's to light. */
    private List<Edit> search(Admission refused) {
        String clues = "";
        Admission last = refused;
        Set<Choice> chosen = new LinkedHashSet<>();
        for (int round = 0; round < MOST_ROUNDS && !admits(last); round++) {
            clues += clues(last);
            Set<Choice> next = best(
                    new Hardening(clues, context.pod()),
                    numbers(clues),
                    Lists.join(Lists.filter(List.copyOf(chosen), choice -> choice.field.isEmpty()), asked(last)),
                    last);
            if (next.equals(chosen)) {
                break;
            }
            chosen = next;
            last = admission(chosen);
        }
        return admits(last)
                ? List.of(PolicySettings.edit(
                        context,
                        fewest(chosen).stream()
                                .flatMap(choice -> choice.settings.stream())
                                .toList(),
                        false))
                : List.of();
    }

    /** Starts from every hardening, and takes each alternative that fails fewer checks. */
    private Set<Choice> best(Hardening named, List<Long> numbers, List<Choice> asked, Admission last) {
        Set<Choice> best = new LinkedHashSet<>(Lists.join(asked, named.usual()));
        for (List<Choice> alternative : named.alternatives(numbers)) {
            Set<Choice> other = new LinkedHashSet<>(best);
            other.removeIf(choice -> Lists.any(alternative, rival -> rival.field.equals(choice.field)));
            other.addAll(alternative);
            if (!admits(admission(best)) && byDistance(last).compare(admission(other), admission(best)) < 0) {
                best = other;
            }
        }
        return best;
    }

    /**
     * Drops the choices that admission does not need. It first keeps just those whose removal alone gets the pod
     * refused, which nearly always suffices. Otherwise it removes the others one by one.
     */
    private Set<Choice> fewest(Set<Choice> all) {
        Set<Choice> needed = new LinkedHashSet<>(all);
        needed.removeIf(choice -> all.size() > 1 && admits(admission(without(all, choice))));
        if (admits(admission(needed))) {
            return needed;
        }
        Set<Choice> kept = all;
        for (Choice choice : all) {
            kept = !needed.contains(choice) && admits(admission(without(kept, choice))) ? without(kept, choice) : kept;
        }
        return kept;
    }

    private static Set<Choice> without(Set<Choice> all, Choice one) {
        return new LinkedHashSet<>(Lists.filter(List.copyOf(all), choice -> !choice.equals(one)));
    }

    /**
     * Orders results from the nearest to admission. Passing a check that failed last time counts as progress, even if
     * later checks then fail.
     */
    private Comparator<Admission> byDistance(Admission last) {
        List<Remark.FailedCheck> old = last.remarks().failedChecks();
        return Comparator.comparing((Admission admission) -> !admits(admission))
                .thenComparing(admission -> admission.evades(last))
                .thenComparing(admission -> Lists.filter(admission.remarks().failedChecks(), old::contains)
                        .size())
                .thenComparing(admission -> admission.remarks().violations().size());
    }

    private boolean admits(Admission admission) {
        return admission.remarks().refusals().isEmpty()
                && !admission.evades(context.report().admission());
    }

    private Admission admission(Set<Choice> choices) {
        return tried.computeIfAbsent(choices, key -> {
            Mapping pod = context.pod();
            for (Violation.Setting setting :
                    choices.stream().flatMap(choice -> choice.settings.stream()).toList()) {
                pod = setting.path().set(pod, setting.value());
            }
            return context.admission()
                    .apply(context.report()
                            .workload()
                            .withBody(context.template().set(context.body(), pod)));
        });
    }

    /** What Pod Security and the other engines that do say what they want would accept. */
    private List<Choice> asked(Admission admission) {
        return admission.remarks().refusals().stream()
                .flatMap(refusal -> refusal.violations().stream())
                .filter(violation -> PolicySettings.written(violation.path(), context.pod()))
                .flatMap(violation -> violation.cures().stream().limit(1))
                .filter(setting -> !PolicySettings.asksForRoot(setting))
                .map(setting -> new Choice("", List.of(setting)))
                .toList();
    }

    /** The texts in which to look for fields and ids. A server's message that names no field may mean any. */
    private static String clues(Admission admission) {
        Remarks remarks = admission.remarks();
        return Stream.concat(
                        remarks.failedChecks().stream()
                                .filter(check -> check.action() == Remark.Action.DENY)
                                .map(Remark.FailedCheck::rules),
                        remarks.refusals().stream()
                                .filter(refusal -> refusal.policy() == null)
                                .flatMap(refusal -> refusal.because().stream())
                                .map(cause -> cause.text() + " " + Hardening.EVERYTHING))
                .collect(Collectors.joining(" "));
    }

    /** The ids to try: each number in the clues, and the next one too, since a policy may say {@code > 1000}. */
    private static List<Long> numbers(String clues) {
        List<Long> named = NUMBER.matcher(clues)
                .results()
                .map(number -> Long.parseLong(number.group()))
                .filter(number -> number > 1 && number < Integer.MAX_VALUE)
                .distinct()
                .limit(MOST_NUMBERS)
                .toList();
        return Stream.of(named, Lists.map(named, number -> number + 1), List.of(Hardening.SOME_ID))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}
