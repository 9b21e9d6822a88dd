package dev.secperm.admission.policy;

import dev.secperm.admission.request.Location;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Provenance;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that mutations most often give a wrong type. An API server fails the whole request on such a patch. */
final class FieldTypes {
    private static final String ITEM = "[]";
    private static final Set<String> NUMBERS = Set.of("fsGroup", "runAsUser", "runAsGroup");
    private static final Set<String> FLAGS =
            Set.of("runAsNonRoot", "privileged", "readOnlyRootFilesystem", "allowPrivilegeEscalation");

    private FieldTypes() {}

    /** Raises {@link BadInputException} if the location leads into a label or the like, which is only a string. */
    static void checkPath(Location location, @Nullable Provenance at) {
        List<String> names = names(location);
        for (int depth = 1; depth < names.size() - 1; depth++) {
            if (holdsStrings(names.subList(0, depth))) {
                throw new BadInputException(
                        at,
                        names.get(depth - 1) + " holds only strings; quote a key that has dots, as in "
                                + names.get(depth - 1) + ".\"" + String.join(".", names.subList(depth, names.size()))
                                + "\"");
            }
        }
    }

    /** Raises {@link BadInputException}, at the given place, unless the value suits the location. */
    static void check(Location location, Node value, @Nullable Provenance at) {
        try {
            check(names(location), value);
        } catch (BadInputException e) {
            throw new BadInputException(at, e.error().message());
        }
    }

    private static void check(List<String> names, Node value) {
        String name = names.get(names.size() - 1);
        List<String> above = names.subList(0, names.size() - 1);
        Mapping holder = Nodes.mapping(name, value);
        if (holdsStrings(above) || (endsWith(above, "env", ITEM) && name.equals("value"))) {
            holder.text(name);
        } else if (endsWith(above, "securityContext") && NUMBERS.contains(name)) {
            holder.number(name);
        } else if (endsWith(above, "securityContext") && FLAGS.contains(name)) {
            holder.flag(name);
        } else if (value instanceof Mapping mapping) {
            mapping.fields().forEach((field, inner) -> check(Lists.plus(names, field), inner));
        } else if (value instanceof Node.Sequence list) {
            list.items().forEach(item -> check(Lists.plus(names, ITEM), item));
        }
    }

    private static List<String> names(Location location) {
        return Lists.map(location.steps(), step -> step instanceof Location.Step.Key key ? key.name() : ITEM);
    }

    private static boolean holdsStrings(List<String> names) {
        return endsWith(names, "metadata", "labels")
                || endsWith(names, "metadata", "annotations")
                || endsWith(names, "matchLabels")
                || endsWith(names, "template", "spec", "nodeSelector");
    }

    private static boolean endsWith(List<String> names, String... last) {
        return names.size() >= last.length
                && names.subList(names.size() - last.length, names.size()).equals(List.of(last));
    }
}
