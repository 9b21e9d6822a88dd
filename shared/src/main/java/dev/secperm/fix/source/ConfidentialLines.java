package dev.secperm.fix.source;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** The lines of a file, before and after an edit, that may hold a credential. They count from 0. */
public record ConfidentialLines(BitSet before, BitSet after) {
    /** What the edit itself wrote is no secret, and neither is a mere path that it replaced. */
    public static ConfidentialLines of(SourceFile before, SourceFile after) {
        List<Span> old = values(before);
        Set<String> kept = Set.copyOf(Lists.map(values(after), Span::key));
        // An alias that is written out brings its text to a new line.
        Set<String> borrowed = Set.copyOf(
                before.objects().stream()
                                .flatMap(object -> object.span().leaves())
                                .anyMatch(leaf -> leaf.shape() == Span.Shape.ALIAS)
                        ? Lists.map(old, Span::key)
                        : List.of());
        return new ConfidentialLines(
                lines(
                        before,
                        Lists.filter(old, value -> kept.contains(value.key()) || !Confidential.merePath(value.key()))),
                lines(after, Lists.filter(values(after), value -> borrowed.contains(value.key()))));
    }

    private static List<Span> values(SourceFile file) {
        List<Span> found = new ArrayList<>();
        file.objects().forEach(object -> addObject(object, found));
        return found;
    }

    /** Of a kind that secperm does not know, any value may be one. */
    private static void addObject(SourceFile.Located object, List<Span> found) {
        Span span = object.span();
        boolean data = List.of("Secret", "ConfigMap").contains(object.kind());
        boolean foreign = Kind.named(object.kind()) == null
                && span.leaves().noneMatch(leaf -> leaf.key().equals("containers"));
        for (int i = 0; span.shape() == Span.Shape.MAPPING && i < span.entries(); i++) {
            String field = span.first(i).key();
            if ((data || foreign) && !List.of("apiVersion", "kind").contains(field)) {
                span.value(i).leaves().forEach(found::add);
            } else {
                add(span.value(i), List.of(field), found);
            }
        }
    }

    private static void add(Span span, List<String> steps, List<Span> found) {
        if (Confidential.at(steps)) {
            span.leaves().forEach(found::add);
            return;
        }
        for (int i = 0; i < span.entries(); i++) {
            add(
                    span.value(i),
                    span.shape() == Span.Shape.MAPPING
                            ? Lists.plus(steps, span.first(i).key())
                            : steps,
                    found);
        }
    }

    private static BitSet lines(SourceFile file, List<Span> values) {
        IntUnaryOperator lineOf = file.lineOfOffset();
        BitSet lines = new BitSet();
        values.forEach(value -> lines.set(
                lineOf.applyAsInt(value.start()), lineOf.applyAsInt(Math.max(value.start(), value.end() - 1)) + 1));
        return lines;
    }
}
