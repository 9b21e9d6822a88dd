package dev.secperm.snapshot;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import java.util.List;

/** Refuses the fields that a policy does not have, since a mistyped one would silently change what it does. */
public final class Schema {
    private Schema() {}

    public static Mapping only(Mapping node, String owner, String... known) {
        List<String> names = List.of(known);
        node.fields().forEach((name, value) -> {
            if (!names.contains(name)) {
                throw new BadInputException(value.at(), owner + " has no field " + name + "; " + hint(names, name));
            }
        });
        return node;
    }

    /** The field's text, which must be one of these. The first is the default. */
    public static String choice(Mapping node, String name, String... allowed) {
        Field<String> field = node.textField(name);
        if (field != null && !List.of(allowed).contains(field.value())) {
            throw new BadInputException(field.at(), name + " must be one of " + String.join(", ", allowed));
        }
        return field == null ? allowed[0] : field.value();
    }

    private static String hint(List<String> names, String typed) {
        String meant = NearMiss.among(names, typed);
        return meant == null ? "it takes " + String.join(", ", names) : "did you mean " + meant + "?";
    }
}
