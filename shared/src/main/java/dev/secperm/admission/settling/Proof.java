package dev.secperm.admission.settling;

import dev.secperm.admission.cel.Expression;
import dev.secperm.admission.cel.Place;
import dev.secperm.admission.cel.Reads;
import dev.secperm.admission.cel.Syntax;
import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that mutations settle. It repeatedly removes a rule that can change an object only finitely often while the others
 * run. The rules that remain are unproved.
 */
public final class Proof {
    private Proof() {}

    /**
     * The rules that are left, in groups that touch each other. The proof starts from the rules that are asked about, and
     * goes on to another rule only if that stands in the way, so that one new rule does not cost a proof of all.
     */
    public static List<List<Footprint>> unproved(Overlaps overlaps, List<Footprint> asked) {
        Set<Footprint> left = setOf(overlaps.rules());
        Set<Footprint> reached = setOf(asked);
        List<Footprint> open = new ArrayList<>(asked);
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            for (int i = 0; i < open.size(); i++) {
                Footprint rule = open.get(i);
                if (!left.contains(rule)) {
                    continue;
                }
                List<Footprint> others = Lists.filter(overlaps.of(rule), left::contains);
                if (fillsOnce(rule, others) || undisturbed(rule, others) || stepsDownhill(rule, others)) {
                    left.remove(rule);
                } else {
                    List<Footprint> more =
                            Lists.filter(others, other -> !reached.contains(other) && rule.touches(other));
                    reached.addAll(more);
                    open.addAll(more);
                }
            }
        }
        left.retainAll(reached);
        List<List<Footprint>> groups = new ArrayList<>();
        overlaps.rules().forEach(rule -> {
            if (left.remove(rule)) {
                groups.add(takeEntangled(rule, left, overlaps));
            }
        });
        // Rules that read nothing which still changes do the same in every pass, so the last of them wins.
        return Lists.filter(groups, group -> {
            Set<Footprint> members = setOf(group);
            return Lists.any(
                    group,
                    reader -> Lists.any(
                            Lists.plus(overlaps.of(reader), reader),
                            writer -> members.contains(writer) && reader.readsWritesOf(writer)));
        });
    }

    private static Set<Footprint> setOf(List<Footprint> rules) {
        Set<Footprint> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.addAll(rules);
        return set;
    }

    /** Takes out the rules that this one touches, directly or through others. */
    private static List<Footprint> takeEntangled(Footprint rule, Set<Footprint> left, Overlaps overlaps) {
        List<Footprint> group = new ArrayList<>(List.of(rule));
        for (int i = 0; i < group.size(); i++) {
            Footprint member = group.get(i);
            for (Footprint other : overlaps.of(member)) {
                if (left.contains(other)
                        && (other.clashes(member) || other.readsWritesOf(member) || member.readsWritesOf(other))) {
                    left.remove(other);
                    group.add(other);
                }
            }
        }
        group.sort(Comparator.comparing(member -> member.rule().ref().name()));
        return group;
    }

    /** The rule writes only where nothing is set, and no other rule can unset that field by replacing its parent. */
    private static boolean fillsOnce(Footprint rule, List<Footprint> others) {
        Expression when = rule.rule().when();
        Place self = Place.of(rule.rule().location().steps());
        return when != null
                && Syntax.needsUnsetSelf(when)
                && others.stream()
                        .flatMap(other -> other.writes().stream())
                        .noneMatch(write -> write.place().depth() < self.depth()
                                && write.place().overlaps(self));
    }

    /** No other rule undoes this one, and it writes constants, or values computed from fields that no longer change. */
    private static boolean undisturbed(Footprint rule, List<Footprint> others) {
        boolean constant = rule.writes().stream()
                .allMatch(write -> write.fixed() && rule.writes().stream().noneMatch(write::clashes));
        return others.stream().noneMatch(rule::clashes)
                && (constant || (!rule.readsWritesOf(rule) && others.stream().noneMatch(rule::readsWritesOf)));
    }

    /**
     * Every rule that writes this field writes a constant, and no chain of them leads from this rule's value to one that it
     * would replace again.
     */
    private static boolean stepsDownhill(Footprint rule, List<Footprint> others) {
        Place place =
                rule.writes().isEmpty() ? Place.ROOT : rule.writes().get(0).place();
        List<Footprint> writers = Stream.concat(
                        Stream.of(rule),
                        others.stream()
                                .filter(other -> other.writes().stream()
                                        .anyMatch(write -> write.place().overlaps(place))))
                .toList();
        if (!writers.stream()
                .allMatch(writer -> writer.rule().effect() instanceof Mutation.Effect.Constant
                        && writer.writes().get(0).place().depth() == place.depth())) {
            return false;
        }
        List<Footprint> reached = new ArrayList<>(List.of(rule));
        Set<Footprint> known = setOf(reached);
        for (int i = 0; i < reached.size(); i++) {
            Node value = reached.get(i).writes().get(0).constant();
            if (mayReplace(rule, value)) {
                return false;
            }
            for (Footprint next : writers) {
                if (!known.contains(next) && mayReplace(next, value)) {
                    known.add(next);
                    reached.add(next);
                }
            }
        }
        return true;
    }

    private static boolean mayReplace(Footprint writer, @Nullable Node value) {
        Expression when = writer.rule().when();
        try {
            return !Nodes.same(value, writer.writes().get(0).constant())
                    && (when == null || !Reads.selfAlone(when) || when.holds(name -> value));
        } catch (BadInputException e) {
            // A rule that fails is skipped.
            return false;
        }
    }
}
