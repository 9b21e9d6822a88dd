package dev.secperm.admission.policy;

import dev.secperm.admission.cel.Place;
import dev.secperm.admission.cel.Reads;
import dev.secperm.admission.cel.Syntax;
import dev.secperm.admission.request.Location;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.snapshot.Selector;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a mutation may read and write. */
public record Footprint(Mutation rule, Set<Reads.Read> reads, List<Write> writes) {
    /** The constant is null if the value is computed. */
    public record Write(Place place, @Nullable Node constant) {
        public boolean fixed() {
            return constant != null && place.literal(place.depth());
        }

        /** Whether one may undo the other. */
        public boolean clashes(Write other) {
            return place.overlaps(other.place)
                    && !(constant != null
                            && place.depth() == other.place.depth()
                            && Nodes.same(constant, other.constant));
        }
    }

    public static Footprint of(Mutation rule) {
        List<Location.Step> steps = rule.location().steps();
        Place self = Place.of(steps);
        Map<String, Place> variables = new HashMap<>(Map.of("self", self, "object", Place.ROOT));
        Set<Reads.Read> reads = new LinkedHashSet<>();
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) instanceof Location.Step.Item item) {
                Place element = Place.of(steps.subList(0, i + 1));
                variables.put("element", element);
                reads.add(
                        item.value() == null
                                ? new Reads.Read(element, true)
                                : new Reads.Read(element.key(item.field()), false));
            }
        }
        rule.expressions().forEach(expression -> reads.addAll(Reads.of(expression, variables)));
        Stream.of(
                        rule.match().labels(),
                        rule.match().takes("", Kind.NAMESPACE.title())
                                ? rule.match().namespaceLabels()
                                : new Selector(List.of()))
                .flatMap(selector -> selector.terms().stream())
                .forEach(term -> reads.add(
                        new Reads.Read(Place.ROOT.key("metadata").key("labels").key(term.key()), false)));
        return new Footprint(rule, reads, writes(rule.effect(), self));
    }

    public boolean readsWritesOf(Footprint other) {
        return reads.stream().anyMatch(read -> other.writes.stream().anyMatch(write -> read.disturbedBy(write.place)));
    }

    public boolean clashes(Footprint other) {
        return writes.stream().anyMatch(write -> other.writes.stream().anyMatch(write::clashes));
    }

    /** Whether both write one place, or one reads what the other writes. */
    public boolean touches(Footprint other) {
        return Lists.any(writes, write -> Lists.any(other.writes, theirs -> write.place.overlaps(theirs.place)))
                || readsWritesOf(other)
                || other.readsWritesOf(this);
    }

    /** Whether one request can meet both rules. */
    public boolean meets(Footprint other) {
        return !Collections.disjoint(rule.operations(), other.rule.operations())
                && rule.match().meets(other.rule.match());
    }

    private static List<Write> writes(Mutation.Effect effect, Place self) {
        if (effect instanceof Mutation.Effect.Merge merge) {
            return Syntax.entries(merge.entries()).stream()
                    .map(entry -> new Write(self.child(entry.key()), entry.value()))
                    .toList();
        }
        return List.of(new Write(
                self,
                effect instanceof Mutation.Effect.Computed computed
                        ? Syntax.literal(computed.value())
                        : ((Mutation.Effect.Constant) effect).value()));
    }
}
