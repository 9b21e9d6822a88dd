package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Rebase;
import dev.secperm.source.text.SourceFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Helm's rules for layers of values: mappings merge, lists replace, and null removes. */
public final class Values {
    private Values() {}

    /** A null stays, so that it can remove what lies further below. */
    static Mapping merge(Mapping below, Mapping above) {
        Map<String, Node> fields = new LinkedHashMap<>(below.fields());
        above.fields()
                .forEach((name, value) -> fields.merge(
                        name,
                        value,
                        (old, now) -> old instanceof Mapping lower && now instanceof Mapping upper
                                ? merge(lower, upper)
                                : now));
        return new Mapping(fields, above.at() == null ? below.at() : above.at());
    }

    /** The layer as it must be, over what is below it, to turn the merged values into the wanted ones. */
    static Mapping override(Mapping layer, Mapping below, Mapping merged, Mapping wanted) {
        Mapping result = layer;
        for (String name : Rebase.changedFields(merged, wanted)) {
            Pointer key = Pointer.of(name);
            Node value = wanted.get(name);
            if (merged.get(name) instanceof Mapping old && value instanceof Mapping now) {
                value = override(key.mappingIn(layer), key.mappingIn(below), old, now);
            } else if (value == null && below.has(name)) {
                value = SourceFile.EXPLICIT_NULL;
            }
            result = result.with(name, value);
        }
        return result;
    }

    /** A key that is written as for {@code --set}: {@code a.b[0].c}. */
    public static Pointer key(String key) {
        return new Pointer(Lists.map(steps(key), step -> step.group(1) == null ? name(step) : step.group(1)));
    }

    /** The layer that sets one such key. Lists do not merge, so it repeats the rest of a list that the given layers have. */
    public static Mapping at(String key, Node value, List<ValuesLayer> given) {
        Mapping merged = given.stream().map(ValuesLayer::values).reduce(Mapping.EMPTY, Values::merge);
        return Pointer.ROOT.mappingIn(set(steps(key), value, merged, false));
    }

    private static Node set(List<MatchResult> steps, Node value, @Nullable Node given, boolean inList) {
        if (steps.isEmpty()) {
            return value;
        }
        MatchResult step = steps.get(0);
        List<MatchResult> rest = steps.subList(1, steps.size());
        if (step.group(1) == null) {
            Mapping old = given instanceof Mapping mapping ? mapping : Mapping.EMPTY;
            return (inList ? old : Mapping.EMPTY).with(name(step), set(rest, value, old.get(name(step)), inList));
        }
        int index = Integer.parseInt(step.group(1));
        List<Node> items = new ArrayList<>(given instanceof Node.Sequence list ? list.items() : List.of());
        items.addAll(Collections.nCopies(Math.max(0, index + 1 - items.size()), Mapping.EMPTY));
        items.set(index, set(rest, value, items.get(index), true));
        return new Node.Sequence(items, given == null ? null : given.at());
    }

    private static List<MatchResult> steps(String key) {
        return Pattern.compile("\\[([0-9]{1,3})]|((?:\\\\.|[^.\\[])++)")
                .matcher(key)
                .results()
                .limit(100)
                .toList();
    }

    private static String name(MatchResult step) {
        return step.group(2).replaceAll("\\\\(.)", "$1");
    }
}
