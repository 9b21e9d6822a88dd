package dev.secperm.admission.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.secperm.evidence.Lazy;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Position;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression of another engine's policy, compiled when it is first needed. One that fails raises {@link BadInputException}, and
 * one that secperm cannot evaluate raises {@link Undecidable}.
 */
public final class PolicyExpression {
    /** The entry of a mapping that holds the name of its type, as in {@code Object.spec{…}}. */
    public static final String TYPE = "@type";

    private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '([^']+)'");

    private final Field<String> source;
    private final boolean kyverno;
    private final Lazy<CelAbstractSyntaxTree> parsed = new Lazy<>(this::parse);
    private final Lazy<Supplier<Expression>> compiled = new Lazy<>(this::compile);

    /** The syntax is checked at once if it comes from a file. A cluster has checked its own. */
    public PolicyExpression(Field<String> source, boolean kyverno) {
        this.source = source;
        this.kyverno = kyverno;
        if (source.at() instanceof Position) {
            parsed.get();
        }
    }

    public Field<String> source() {
        return source;
    }

    /** Null if the result is null or an empty optional. */
    public @Nullable Node evaluate(Scope scope) {
        return CelValues.toNode(value(scope), 0);
    }

    public boolean holds(Scope scope) {
        if (value(scope) instanceof Boolean answer) {
            return answer;
        }
        throw new BadInputException(source.at(), source.name() + " must give a boolean");
    }

    Object value(Scope scope) {
        return compiled.get().get().value(scope::root);
    }

    private CelAbstractSyntaxTree parse() {
        try {
            return PolicyEnvironment.CEL.parse(source.value()).getAst();
        } catch (CelValidationException e) {
            throw Expression.invalid(source, e);
        }
    }

    private Supplier<Expression> compile() {
        String reason;
        try {
            Expression checked = new Expression(
                    source,
                    PolicyEnvironment.CEL
                            .check(Rewriter.rewritten(parsed.get(), kyverno))
                            .getAst(),
                    PolicyEnvironment.CEL);
            return () -> checked;
        } catch (CelValidationException e) {
            String first = e.getErrors().get(0).getMessage();
            Matcher name = UNDECLARED.matcher(first);
            reason = name.find()
                    ? "its CEL uses " + name.group(1) + ", which secperm does not have"
                    : "secperm cannot compile its CEL: " + first;
        } catch (BadInputException e) {
            reason = "secperm cannot compile its CEL: " + e.error().message();
        }
        Undecidable undecidable = new Undecidable(reason);
        return () -> {
            throw undecidable;
        };
    }
}
