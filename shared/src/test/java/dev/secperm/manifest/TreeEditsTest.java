package dev.secperm.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TreeEditsTest {
    private static final List<Object> SCALARS = List.of(
            1,
            -7,
            2.5,
            true,
            "a",
            "yes",
            "0400",
            "1e3",
            "12:30",
            "2026-01-01",
            "<<",
            "",
            " x",
            "a: b",
            "a #b",
            "x\n",
            "x\ny",
            "x\n\n",
            "\u001b[2J",
            "é",
            "{{ x }}",
            "a,b",
            "*",
            "null",
            "5Gi");

    @Test
    void differencesReplayedInOrderGiveTheOtherTree() {
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            Mapping after = Nodes.mapping("root", tree(random, 3));
            Mapping before = Nodes.mapping("root", tree(random, 3));
            Mapping patched = Difference.apply(Difference.between(before, after), before);
            assertThat(JsonWriter.text(patched))
                    .as("%s to %s", JsonWriter.text(before), JsonWriter.text(after))
                    .matches(text -> Nodes.same(Trees.of(text), after));
        }
    }

    @Test
    void anInsertedContainerShiftsNoOther() {
        assertThat(Difference.between(
                        Trees.of("{c: [{name: app, x: 1}]}"), Trees.of("{c: [{name: side}, {name: app, x: 2}]}")))
                .extracting(step -> step.op() + " " + step.path())
                .containsExactly("add /c/0", "replace /c/1/x");
    }

    @Test
    void writtenYamlReadsBackTheSame() {
        Random random = new Random(2);
        for (int i = 0; i < 2000; i++) {
            Mapping tree = Nodes.mapping(Trees.pick(random, SCALARS), tree(random, 3));
            assertThat(YamlWriter.block(tree)).matches(text -> Nodes.same(Trees.of(text), tree));
            assertThat(YamlWriter.flow(tree))
                    .hasLineCount(1)
                    .matches(text -> Nodes.same(Trees.of("# flow\n" + text), tree));
        }
    }

    private static Node tree(Random random, int depth) {
        List<String> names = new ArrayList<>(List.of("a", "b", "c", "d/~"));
        Collections.shuffle(names, random);
        Stream<String> some = names.stream().limit(random.nextInt(5));
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> Nodes.of(Trees.pick(random, SCALARS));
            case 1 -> Nodes.of(some.collect(Collectors.toMap(name -> name, name -> tree(random, depth - 1))));
            case 2 -> Nodes.of(some.map(name -> tree(random, depth - 1)).toList());
            default ->
                Nodes.of(some.map(name -> Nodes.mapping("name", name, "value", tree(random, depth - 1)))
                        .toList());
        };
    }
}
