package dev.secperm.source.text;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The lines of a file, before and after an edit, that may hold a credential. They count from 0. */
public record ConfidentialLines(BitSet before, BitSet after) {
    /** A value, on its lines. */
    private record Value(String text, int first, int last) {}

    /** The keys whose strings hold YAML that a fix may edit. */
    private static final List<String> EMBEDDING = List.of("patch", "values", "patchesStrategicMerge");

    private static final Pattern COMMENTED_OUT = Pattern.compile("\\s*#.*[\\w\"']\\s*(=|: |://)\\s*\\S.*");

    /**
     * A value that the edit wrote is no secret, unless it is one of the {@code copied} texts. Nor is a plain path that
     * the edit replaced.
     */
    public static ConfidentialLines of(SourceFile before, SourceFile after, Set<String> copied) {
        List<Value> old = values(before);
        List<Value> now = values(after);
        Set<String> kept = Set.copyOf(Lists.map(now, Value::text));
        // An alias that is written out brings its text to a new line.
        Set<String> borrowed = new HashSet<>(copied);
        boolean aliased = before.objects().stream()
                .flatMap(object -> object.span().leaves())
                .anyMatch(leaf -> leaf.shape() == Span.Shape.ALIAS);
        borrowed.addAll(aliased ? Lists.map(old, Value::text) : List.of());
        return new ConfidentialLines(
                lines(Lists.filter(old, value -> kept.contains(value.text) || !Confidential.merePath(value.text))),
                lines(Lists.filter(now, value -> borrowed.contains(value.text))));
    }

    private static List<Value> values(SourceFile file) {
        List<Value> found = new ArrayList<>();
        Reader reader = new Reader(file.text(), file.lineOfOffset(), found);
        file.objects().forEach(reader::addObject);
        return found;
    }

    private record Reader(String text, IntUnaryOperator lineOf, List<Value> found) {
        void addObject(SourceFile.Located object) {
            Span span = object.span();
            if (List.of("Secret", "ConfigMap").contains(object.kind())) {
                IntStream.range(0, span.entries())
                        .filter(i -> !List.of("apiVersion", "kind")
                                .contains(span.first(i).key()))
                        .forEach(i -> span.value(i).leaves().forEach(this::add));
            } else if (Kind.named(object.kind()) != null) {
                addKnown(span, List.of());
            } else {
                addForeign(span, List.of());
                addComments(span);
            }
        }

        private void addKnown(Span span, List<String> steps) {
            if (Confidential.at(steps)) {
                span.leaves().forEach(this::add);
            } else {
                IntStream.range(0, span.entries()).forEach(i -> addKnown(span.value(i), below(span, i, steps)));
            }
        }

        /** In a chart's values, or a kind that secperm does not know, any value may be one unless its key says otherwise. */
        private void addForeign(Span span, List<String> steps) {
            if (steps.contains("containers") && steps.contains("template")) {
                addKnown(span, steps);
            } else if (span.shape() == Span.Shape.SCALAR && holdsYaml(span, steps)) {
                int start = lineOf.applyAsInt(span.start()) + 1;
                SourceFile inner = SourceFile.of("", span.key());
                values(inner)
                        .forEach(value -> found.add(new Value(value.text, start + value.first, start + value.last)));
            } else if (span.shape() == Span.Shape.SCALAR && !Confidential.harmlessValue(steps, span.key())) {
                add(span);
            } else {
                IntStream.range(0, span.entries()).forEach(i -> addForeign(span.value(i), below(span, i, steps)));
            }
        }

        private boolean holdsYaml(Span span, List<String> steps) {
            if (!text.startsWith("|", span.start())
                    || steps.isEmpty()
                    || !EMBEDDING.contains(steps.get(steps.size() - 1))) {
                return false;
            }
            Documents read = Documents.read("", span.key());
            return read.error() == null && read.nodes().stream().noneMatch(Nodes::isScalar);
        }

        /** People switch a setting off, password and all, by making it a comment. */
        private void addComments(Span object) {
            int line = lineOf.applyAsInt(object.start());
            int end = text.indexOf("\n---", object.end());
            for (String each : text.substring(object.start(), end < 0 ? text.length() : end)
                    .split("\r?\n", -1)) {
                if (COMMENTED_OUT.matcher(each).matches() && Confidential.hintsAtCredential(each)) {
                    found.add(new Value(each, line, line));
                }
                line++;
            }
        }

        private void add(Span value) {
            found.add(new Value(
                    value.key(),
                    lineOf.applyAsInt(value.start()),
                    lineOf.applyAsInt(Math.max(value.start(), value.end() - 1))));
        }

        private static List<String> below(Span span, int entry, List<String> steps) {
            return span.shape() == Span.Shape.MAPPING
                    ? Lists.plus(steps, span.first(entry).key())
                    : steps;
        }
    }

    private static BitSet lines(List<Value> values) {
        BitSet lines = new BitSet();
        values.forEach(value -> lines.set(value.first, value.last + 1));
        return lines;
    }
}
