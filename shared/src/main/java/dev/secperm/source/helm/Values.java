package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Rebase;
import dev.secperm.source.text.SourceFile;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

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

    /** The layer that sets one key, which is written as for {@code --set}: {@code a.b[0].c}. */
    public static Mapping at(String key, Node value) {
        List<MatchResult> steps = Pattern.compile("\\[([0-9]{1,3})]|((?:\\\\.|[^.\\[])++)")
                .matcher(key)
                .results()
                .limit(100)
                .toList();
        Node tree = value;
        for (int i = steps.size() - 1; i >= 0; i--) {
            MatchResult step = steps.get(i);
            tree = step.group(1) == null
                    ? Nodes.mapping(step.group(2).replaceAll("\\\\(.)", "$1"), tree)
                    : Nodes.of(Lists.plus(Collections.nCopies(Integer.parseInt(step.group(1)), Mapping.EMPTY), tree));
        }
        return Pointer.ROOT.mappingIn(tree);
    }
}
