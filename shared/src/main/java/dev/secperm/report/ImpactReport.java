package dev.secperm.report;

import dev.secperm.admission.request.Remark;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.finding.bindings.RightsLost;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change does.
 *
 * @param difference the objects that it touches, with only their new and worse findings
 * @param after every object as it stands after the change, which tells what was not checked
 * @param flagged the checks that newly fail, but only warn or audit
 * @param altered what policies newly do to the pods, harmful or not
 * @param changed the objects of the change
 */
public record ImpactReport(
        Report difference,
        Report after,
        List<Report.Entry> cured,
        List<Flagged> flagged,
        List<Altered> altered,
        Set<ObjectRef> changed) {

    public record Flagged(Resource object, Remark.FailedCheck check) {}

    /** The example is the first field that the policy changes. Its path leads into the admitted pod. */
    public record Altered(Resource object, ObjectRef policy, Difference example, Mapping pod) {}

    public enum Effect {
        NEWLY_REFUSED,
        NEWLY_BROKEN,
        WIDENED,
        RIGHTS_LOST,
        NEWLY_NOTED,
        NOT_JUDGED,
        CURED;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }

        static Effect of(Finding finding) {
            FindingType type = finding.type();
            if (type == AdmissionFindings.REFUSED) {
                return NEWLY_REFUSED;
            } else if (type.is(FindingType.Trait.WIDENING) || type == BindingFindings.ACCOUNT_OVERPRIVILEGED) {
                return WIDENED;
            }
            return type == RightsLost.TYPE
                    ? RIGHTS_LOST
                    : type == NotJudged.TYPE ? NOT_JUDGED : finding.serious() ? NEWLY_BROKEN : NEWLY_NOTED;
        }
    }

    /** The cause is the changed object that the findings' chains name; null if they name none. */
    public record Group(Effect effect, @Nullable ObjectRef cause, List<Report.Entry> entries) {
        public List<ObjectRef> objects() {
            return entries.stream()
                    .map(entry -> entry.object().ref())
                    .distinct()
                    .toList();
        }
    }

    public boolean partlyUnjudged() {
        return difference.findings().anyMatch(entry -> Effect.of(entry.finding()) == Effect.NOT_JUDGED);
    }

    /** Leaves out the cures of paths that still fail, for whatever reason. */
    public ImpactReport withoutPartialCures() {
        Map<ObjectRef, List<Finding.Place>> failing = after.findings()
                .filter(entry -> Effect.of(entry.finding()) == Effect.NEWLY_BROKEN)
                .collect(Collectors.groupingBy(
                        entry -> entry.object().ref(),
                        Collectors.mapping(entry -> entry.finding().place(), Collectors.toList())));
        List<Report.Entry> whole = Lists.filter(
                cured,
                entry -> !Lists.any(
                        failing.getOrDefault(entry.object().ref(), List.of()),
                        place -> covers(entry.finding().place(), place)));
        return new ImpactReport(difference, after, whole, flagged, altered, changed);
    }

    /** A finding about a whole mount covers the files in it. */
    private static boolean covers(Finding.Place outer, Finding.Place inner) {
        String above = outer.path();
        String below = inner.path();
        return above != null
                && below != null
                && Objects.equals(outer.container(), inner.container())
                && UnixPaths.within(above, below);
    }

    public List<Group> groups() {
        Map<List<@Nullable Object>, Group> groups = new LinkedHashMap<>();
        BiConsumer<Effect, Report.Entry> add = (effect, entry) -> {
            ObjectRef cause = cause(entry);
            groups.computeIfAbsent(Arrays.asList(effect, cause), key -> new Group(effect, cause, new ArrayList<>()))
                    .entries
                    .add(entry);
        };
        difference.findings().forEach(entry -> add.accept(Effect.of(entry.finding()), entry));
        cured.forEach(entry -> add.accept(Effect.CURED, entry));
        return groups.values().stream()
                .sorted(Comparator.comparing(Group::effect))
                .toList();
    }

    private @Nullable ObjectRef cause(Report.Entry entry) {
        return Stream.concat(
                        entry.finding().because().stream().map(Cause::object),
                        Stream.of(entry.object().ref()))
                .filter(ref -> ref != null && changed.contains(ref))
                .findFirst()
                .orElse(changed.size() == 1 ? changed.iterator().next() : null);
    }
}
