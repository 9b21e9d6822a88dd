package dev.secperm.admission.policy;

import dev.secperm.admission.request.Location;
import dev.secperm.admission.request.Match;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Provenance;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that mutations most often give a wrong type. An API server fails the whole request on such a patch. */
public final class FieldTypes {
    private static final String ITEM = "[]";
    private static final Set<String> NUMBERS = Set.of("fsGroup", "runAsUser", "runAsGroup");
    private static final Set<String> FLAGS =
            Set.of("runAsNonRoot", "privileged", "readOnlyRootFilesystem", "allowPrivilegeEscalation");

    private final List<String> location;

    /** A custom kind may use the same names for other things, so there only its own metadata is checked. */
    FieldTypes(Location location, Match match) {
        boolean known = location.startsWith("metadata")
                || Arrays.stream(Kind.values())
                        .anyMatch(kind -> kind.runsPods() && match.takes(kind.group(), kind.title()));
        this.location = known
                ? Lists.map(location.steps(), step -> step instanceof Location.Step.Key key ? key.name() : ITEM)
                : List.of();
    }

    /** Raises {@link BadInputException} if the location leads into a label, a number or the like. */
    void checkPath(@Nullable Provenance at) {
        for (int depth = 1; depth < location.size(); depth++) {
            List<String> above = location.subList(0, depth);
            if (holdsStrings(above) && depth < location.size() - 1) {
                String map = location.get(depth - 1);
                throw new BadInputException(
                        at,
                        map + " holds only strings; quote a key that has dots, as in " + map + ".\""
                                + String.join(".", location.subList(depth, location.size())) + "\"");
            } else if (!location.get(depth).equals(ITEM)) {
                check(above, Mapping.EMPTY, at);
            }
        }
    }

    /** Raises {@link BadInputException}, at the given place, unless the value suits the location. */
    void check(Node value, @Nullable Provenance at) {
        if (!location.isEmpty()) {
            check(location, value, at);
        }
    }

    private static void check(List<String> names, Node value, @Nullable Provenance at) {
        try {
            check(names, value);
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
        } else if (endsWith(names, "securityContext", "supplementalGroups")) {
            holder.numbers(name);
        } else if (value instanceof Mapping || holdsStrings(names)) {
            holder.mapping(name).fields().forEach((field, inner) -> check(Lists.plus(names, field), inner));
        } else if (value instanceof Node.Sequence list) {
            list.items().forEach(item -> check(Lists.plus(names, ITEM), item));
        }
    }

    private static boolean holdsStrings(List<String> names) {
        return endsWith(names, "metadata", "labels")
                || endsWith(names, "metadata", "annotations")
                || endsWith(names, "matchLabels")
                || endsWith(names, "spec", "nodeSelector");
    }

    private static boolean endsWith(List<String> names, String... last) {
        return names.size() >= last.length
                && names.subList(names.size() - last.length, names.size()).equals(List.of(last));
    }
}
