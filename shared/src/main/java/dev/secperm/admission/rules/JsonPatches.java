package dev.secperm.admission.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import jakarta.json.JsonException;
import jakarta.json.spi.JsonProvider;
import java.io.StringReader;
import org.eclipse.parsson.JsonProviderImpl;
import org.jspecify.annotations.Nullable;

/** Applies an expression's list of {@code JSONPatch{…}} as the API server does. A bad one raises {@link BadInputException}. */
final class JsonPatches {
    private JsonPatches() {}

    static Mapping onto(Mapping object, @Nullable Node patch) {
        if (!(patch instanceof Node.Sequence steps) || Lists.any(steps.items(), step -> !(step instanceof Mapping))) {
            throw new BadInputException(null, "its mutation must give a list of JSONPatch");
        }
        Mapping patched = object;
        for (Node item : steps.items()) {
            Mapping step = (Mapping) item;
            Pointer path = Pointer.parse(step.text("path", ""));
            String op = step.text("op", "");
            boolean inMapping = !path.steps().isEmpty() && path.parent().in(patched) instanceof Mapping;
            // A failed test cancels the whole list, and a missing key may be replaced.
            if (op.equals("test") && (inMapping || path.in(patched) != null)) {
                if (!Nodes.same(path.in(patched), step.get("value"))) {
                    return object;
                }
            } else {
                patched = apply(patched, inMapping && op.equals("replace") ? step.with("op", Nodes.of("add")) : step);
            }
        }
        return patched;
    }

    private static Mapping apply(Mapping object, Mapping step) {
        JsonProvider json = new JsonProviderImpl();
        try (jakarta.json.JsonReader steps = json.createReader(new StringReader("[" + JsonWriter.text(step) + "]"));
                jakarta.json.JsonReader target = json.createReader(new StringReader(JsonWriter.text(object)))) {
            String result = json.createPatch(steps.readArray())
                    .apply(target.readObject())
                    .toString();
            return (Mapping) Nodes.stamp(object, JsonReader.object(result.getBytes(UTF_8)), null);
        } catch (JsonException | ClassCastException | IllegalArgumentException e) {
            // The library's own message quotes the object.
            throw new BadInputException(null, "its patch cannot " + step.text("op", "") + " " + step.text("path", ""));
        }
    }
}
