package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Rebase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Compares an object that was rendered with marks to its ordinary rendering, and reports where each mark has landed. */
record MarkReader(LongFunction<@Nullable Mark> marks, Mapping values, int object, Consumer<Landing> report) {
    void read(Node marked, @Nullable Node plain, Pointer path) {
        if (marked instanceof Mapping mapping) {
            fields(mapping, plain instanceof Mapping fields ? fields : Mapping.EMPTY, path);
        } else if (marked instanceof Node.Sequence list) {
            items(list.items(), plain instanceof Node.Sequence items ? items.items() : List.of(), path);
        } else if (!Nodes.same(marked, plain)) {
            scalar(Nodes.display(marked), plain, path);
        }
    }

    /**
     * A template may compute a number that happens to equal a mark, so the ordinary rendering must show the key's own
     * value too.
     */
    private void scalar(String text, @Nullable Node plain, Pointer path) {
        Mark mark = text.matches("[0-9]{1,6}") ? marks.apply(Long.parseLong(text)) : markIn(text);
        if (mark == null || mark.shape() != Mark.Shape.SCALAR) {
            return;
        }
        Node value = mark.key().in(values);
        String written = Nodes.display(value);
        boolean unset = value == null || written.isEmpty() || written.equals("false");
        boolean same = written.equals(Nodes.display(plain)) || Nodes.same(Nodes.plain(written, null), plain);
        if (text.matches("[0-9]+") ? unset || same : same && unmarked(text).equals(written)) {
            report.accept(new Landing(mark.key(), Landing.Form.SCALAR, object, path, Mapping.EMPTY, List.of()));
        }
    }

    private void fields(Mapping marked, Mapping plain, Pointer path) {
        marked.fields().forEach((name, value) -> {
            Mark mark = Mark.WORD.matcher(name).matches() ? markIn(name) : null;
            if (mark == null) {
                read(value, plain.get(name), path.child(name));
            } else {
                Mapping lost =
                        plain.only(Lists.filter(List.copyOf(plain.fields().keySet()), field -> !marked.has(field)));
                List<Pointer> gates = Lists.filter(mark.gates(), gate -> !marked.has(gate.last()));
                report.accept(new Landing(mark.key(), Landing.Form.FIELDS, object, path, lost, gates));
            }
        });
    }

    private void items(List<Node> marked, List<Node> plain, Pointer path) {
        List<Node> ordinary = Lists.filter(marked, item -> markOfItem(item) == null);
        List<Node> named = Lists.map(ordinary, MarkReader::unmarked);
        List<Node> lost = new ArrayList<>();
        for (int i = 0; i < plain.size(); i++) {
            int place = Rebase.find(named, plain, i);
            if (place < 0) {
                lost.add(plain.get(i));
            } else {
                read(ordinary.get(place), plain.get(i), path.child(i));
            }
        }
        for (Node item : marked) {
            Mark mark = markOfItem(item);
            if (mark != null) {
                Landing.Form form = mark.shape() == Mark.Shape.MAPPING
                        ? Landing.Form.ENTRIES
                        : Pointer.of("zqwhole").in(item) == null ? Landing.Form.PICKED_ITEMS : Landing.Form.ITEMS;
                // If ordinary items remain, this mark has not replaced the list, so it is another mark that removed the
                // lost ones.
                report.accept(new Landing(
                        mark.key(), form, object, path, Nodes.of(ordinary.isEmpty() ? lost : List.of()), mark.gates()));
            }
        }
    }

    private @Nullable Mark markOfItem(Node item) {
        String name = Pointer.of("name").textIn(item);
        return Mark.WORD.matcher(name).matches() ? markIn(name) : null;
    }

    private @Nullable Mark markIn(String text) {
        Matcher word = Mark.WORD.matcher(text);
        return word.find() ? marks.apply(Long.parseLong(word.group(1))) : null;
    }

    private static Node unmarked(Node item) {
        return Nodes.mapParts(
                item, (name, part) -> part instanceof Node.Text text ? Nodes.of(unmarked(text.value())) : part);
    }

    private static String unmarked(String text) {
        return Mark.WORD.matcher(text).replaceAll("");
    }
}
