package dev.secperm.admission.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelKind;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled expression. Both a bad one and one that fails raise {@link BadInputException} with its position. */
public final class Expression {
    private final Field<String> source;
    private final CelAbstractSyntaxTree tree;
    private final CelRuntime.Program program;
    private final Map<Long, Long> multipliers = new HashMap<>();

    /** What an expression has to give. */
    public enum Result {
        BOOLEAN(Set.of(CelKind.BOOL, CelKind.DYN)),
        MAP(Set.of(CelKind.MAP, CelKind.DYN)),
        VALUE(Set.of(CelKind.values()));

        private final Set<CelKind> kinds;

        Result(Set<CelKind> kinds) {
            this.kinds = kinds;
        }
    }

    /** In the CEL of secperm's own Mutations. */
    public Expression(Field<String> source, Result result) {
        this(source, compile(source), CelEnvironment.RUNTIME);
        if (!result.kinds.contains(tree.getResultType().kind())) {
            throw wrongType(result);
        }
    }

    Expression(Field<String> source, CelAbstractSyntaxTree tree, CelRuntime runtime) {
        this.source = source;
        this.tree = tree;
        try {
            this.program = runtime.createProgram(tree);
        } catch (CelEvaluationException e) {
            throw failure(e);
        }
        parts().filter(part -> part.getKind() == CelExpr.ExprKind.Kind.CALL)
                .map(CelExpr::call)
                .filter(call -> List.of("replace", "join").contains(call.function())
                        && call.target().isPresent())
                .forEach(call -> call.args()
                        .forEach(argument -> multipliers.put(
                                argument.id(), call.target().orElseThrow().id())));
    }

    private static CelAbstractSyntaxTree compile(Field<String> source) {
        try {
            return CelEnvironment.COMPILER.compile(source.value()).getAst();
        } catch (CelValidationException e) {
            throw invalid(source, e);
        }
    }

    static BadInputException invalid(Field<String> source, CelValidationException e) {
        CelIssue first = e.getErrors().get(0);
        return new BadInputException(
                source.at(),
                source.name() + " is not valid CEL, at "
                        + first.getSourceLocation().getLine() + ":"
                        + (first.getSourceLocation().getColumn() + 1) + " of the expression: "
                        + first.getMessage().replaceFirst("(?s) (expecting|\\(in container).*", ""));
    }

    /** Null if the result is null or an empty optional. */
    public @Nullable Node evaluate(Function<String, @Nullable Node> variables) {
        Object result = value(name -> CelValues.of(variables.apply(name)));
        try {
            return CelValues.toNode(result, 0);
        } catch (BadInputException e) {
            throw failure(e);
        }
    }

    Object value(Function<String, Object> variables) {
        try {
            return program.trace(name -> Optional.of(variables.apply(name)), new Cost(multipliers));
        } catch (CelEvaluationException | BadInputException e) {
            throw failure(e);
        }
    }

    public boolean holds(Function<String, @Nullable Node> variables) {
        if (evaluate(variables) instanceof Node.Bool answer) {
            return answer.value();
        }
        throw wrongType(Result.BOOLEAN);
    }

    public BadInputException wrongType(Result wanted) {
        return new BadInputException(
                source.at(), source.name() + " must give a " + wanted.name().toLowerCase(Locale.ROOT));
    }

    /** The strings, numbers and booleans that it names. */
    public List<Node> literals() {
        return parts().map(Syntax::literal).filter(Objects::nonNull).toList();
    }

    CelExpr root() {
        return tree.getExpr();
    }

    Stream<CelExpr> parts() {
        return CelNavigableAst.fromAst(tree).getRoot().allNodes().map(CelNavigableExpr::expr);
    }

    private RuntimeException failure(Exception e) {
        Throwable cause = e;
        while (!(cause instanceof BadInputException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Undecidable undecidable) {
            return undecidable;
        }
        String message = String.valueOf((cause instanceof BadInputException ? cause : e).getMessage());
        return new BadInputException(
                source.at(),
                source.name() + " failed: "
                        + message.replaceFirst("^evaluation error( at \\S+)?: ", "")
                                .lines()
                                .findFirst()
                                .orElse(""));
    }
}
