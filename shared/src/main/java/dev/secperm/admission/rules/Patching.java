package dev.secperm.admission.rules;

import dev.secperm.admission.cel.PolicyExpression;
import dev.secperm.admission.request.Defaults;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.PodSecurity;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one policy's mutations on an object, each on the last one's result.
 *
 * @param more the names that the engine adds
 * @param target where an ApplyConfiguration is merged: the object, or its template
 * @param defaults whether the API server's defaults are filled in between the mutations
 */
public record Patching(
        Rules rules, Inputs inputs, Mapping more, Pointer target, boolean defaults, boolean replacesAtomic) {

    /** Each version of the object, in turn; null if the conditions do not hold. The handler may swallow a mutation's error. */
    public @Nullable List<Mapping> run(Mapping object, Consumer<BadInputException> onError) {
        if (!rules.apply(rules.scope(inputs.of(object, more)))) {
            return null;
        }
        List<Mapping> versions = new ArrayList<>();
        Mapping current = object;
        for (Rules.Patch patch : rules.patches()) {
            try {
                Node value = patch.expression().evaluate(rules.scope(inputs.of(current, more)));
                Node plain = value == null ? null : untyped(value, patch.merges() ? "Object" : "");
                Mapping next = patch.merges()
                        ? target.set(
                                current, new ApplyConfiguration(replacesAtomic).onto(target.mappingIn(current), plain))
                        : JsonPatches.onto(current, plain);
                requireTypes(next);
                versions.add(next);
                current = defaults ? Defaults.fields(inputs.review().request(), next) : next;
            } catch (BadInputException e) {
                onError.accept(e);
            }
        }
        return versions;
    }

    /** The API server decodes the result, so a number in the place of a text fails there. */
    private void requireTypes(Mapping object) {
        Resource resource = inputs.review().request().resource();
        if (resource.kind() != null) {
            Pods.templates(resource).forEach(template -> {
                Mapping pod = template.mappingIn(object);
                PodSecurity.of(Pods.context(pod));
                Pods.containers(pod)
                        .forEach(container -> List.of("runAsUser", "runAsGroup").forEach(container.context()::number));
            });
        }
    }

    /** The value without its type names. In the API server's own policies each must be its field's path. */
    private Node untyped(Node value, String expected) {
        if (!(value instanceof Mapping mapping)) {
            return Nodes.mapParts(value, (index, item) -> untyped(item, expected));
        }
        String type = mapping.text(PolicyExpression.TYPE, expected);
        if (defaults && !expected.isEmpty() && !type.equals(expected)) {
            throw new BadInputException(null, "its mutation has the type " + type + " where " + expected + " belongs");
        }
        return Nodes.mapParts(
                mapping.with(PolicyExpression.TYPE, null),
                (name, part) -> untyped(part, type.startsWith("Object") ? type + "." + name : ""));
    }
}
