package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A change to one key that can be recognised in what the chart renders.
 *
 * @param gates booleans beside it that are false, and are made true in case they hide it
 */
record Mark(Pointer key, Shape shape, List<Pointer> gates) {
    enum Shape {
        SCALAR,
        MAPPING,
        LIST
    }

    static final Pattern WORD = Pattern.compile("zq([0-9]{1,6})z");

    Mark(Pointer key, Shape shape) {
        this(key, shape, List.of());
    }

    static String word(int number) {
        return "zq" + number + "z";
    }

    /** The values with this mark in them. What the key held stays, so that the chart renders much as before. */
    Mapping setIn(Mapping values, int number) {
        Node old = key.in(values);
        String word = word(number);
        Mapping result = key.set(
                values,
                switch (shape) {
                    case SCALAR ->
                        Nodes.of(
                                old instanceof Node.Text text && !text.value().matches("[0-9]*")
                                        ? text.value() + word
                                        : number);
                    case MAPPING -> key.mappingIn(values).with(word, Nodes.of(word));
                    case LIST ->
                        Nodes.of(Lists.plus(
                                old instanceof Node.Sequence list ? list.items() : List.of(),
                                Nodes.mapping("name", word, "zqwhole", word)));
                });
        for (Pointer gate : gates) {
            result = gate.set(result, Nodes.of(true));
        }
        return result;
    }
}
