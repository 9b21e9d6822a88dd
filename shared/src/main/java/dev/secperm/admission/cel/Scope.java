package dev.secperm.admission.cel;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names that one policy's expressions read on one object. A variable is worked out when it is first read, and then kept. */
public final class Scope {
    private final Function<String, @Nullable Node> roots;
    private final Map<String, PolicyExpression> variables;
    private final Map<String, Supplier<Object>> known = new HashMap<>();

    public Scope(Function<String, @Nullable Node> roots, Map<String, PolicyExpression> variables) {
        this.roots = roots;
        this.variables = variables;
    }

    Object root(String name) {
        return name.equals(Rewriter.SCOPE) ? this : CelValues.of(roots.apply(name));
    }

    Object variable(String name) {
        if (!known.containsKey(name)) {
            PolicyExpression expression = variables.get(name);
            known.put(
                    name,
                    failing(new BadInputException(null, "the variable " + name + " is not defined before it is used")));
            try {
                if (expression != null) {
                    Object value = expression.value(this);
                    known.put(name, () -> value);
                }
            } catch (BadInputException | Undecidable e) {
                known.put(name, failing(e));
            }
        }
        return Objects.requireNonNull(known.get(name)).get();
    }

    private static Supplier<Object> failing(RuntimeException reason) {
        return () -> {
            throw reason;
        };
    }
}
