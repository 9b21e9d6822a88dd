package dev.secperm.admission.cel;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about the shape of an expression. */
public final class Syntax {
    /** A key that a map expression gives, with its value if that is a literal. */
    public record Entry(Place.Part key, @Nullable Node value) {}

    private Syntax() {}

    /** Null unless the whole expression is one literal. */
    public static @Nullable Node literal(Expression expression) {
        return literal(expression.root());
    }

    /** Whether the expression can be true only where {@code self} is null. */
    public static boolean needsUnsetSelf(Expression condition) {
        return needsUnsetSelf(condition.root());
    }

    public static List<Entry> entries(Expression map) {
        return entries(map.root());
    }

    static @Nullable Node literal(CelExpr expression) {
        if (expression.getKind() != CelExpr.ExprKind.Kind.CONSTANT) {
            return null;
        }
        CelConstant constant = expression.constant();
        return switch (constant.getKind()) {
            case STRING_VALUE -> Nodes.of(constant.stringValue());
            case INT64_VALUE -> Nodes.of(constant.int64Value());
            case BOOLEAN_VALUE -> Nodes.of(constant.booleanValue());
            default -> null;
        };
    }

    /** The operands, receiver first, if the expression calls one of these functions; else none. */
    static List<CelExpr> operands(CelExpr expression, String... functions) {
        boolean calls = expression.getKind() == CelExpr.ExprKind.Kind.CALL
                && List.of(functions).contains(expression.call().function());
        return calls
                ? Stream.concat(expression.call().target().stream(), expression.call().args().stream())
                        .toList()
                : List.of();
    }

    /** What is compared with null, if the expression is such a comparison. */
    static @Nullable CelExpr comparedWithNull(CelExpr expression, String... operators) {
        List<CelExpr> sides = operands(expression, operators);
        for (int i = 0; i < sides.size(); i++) {
            if (sides.get(i).getKind() == CelExpr.ExprKind.Kind.CONSTANT
                    && sides.get(i).constant().getKind() == CelConstant.Kind.NULL_VALUE) {
                return sides.get(1 - i);
            }
        }
        return null;
    }

    /** The keys that an expression may give: {@code 'a'} gives the key a, and {@code 'a/' + x} any key that starts with a/. */
    static Place.Part key(CelExpr expression) {
        if (literal(expression) instanceof Node.Text text) {
            return new Place.Part.Key(text.value());
        }
        List<CelExpr> sum = operands(expression, "_+_");
        Place.Part start = sum.isEmpty() ? Place.Part.ANY : key(sum.get(0));
        return start instanceof Place.Part.Key key ? new Place.Part.Prefix(key.name()) : start;
    }

    private static boolean needsUnsetSelf(CelExpr expression) {
        CelExpr compared = comparedWithNull(expression, "_==_");
        return (compared != null && compared.identOrDefault().name().equals("self"))
                || operands(expression, "_&&_").stream().anyMatch(Syntax::needsUnsetSelf);
    }

    private static List<Entry> entries(CelExpr expression) {
        if (expression.getKind() == CelExpr.ExprKind.Kind.MAP) {
            return expression.map().entries().stream()
                    .map(entry -> new Entry(key(entry.key()), literal(entry.value())))
                    .toList();
        }
        List<CelExpr> choice = operands(expression, "_?_:_");
        return choice.isEmpty()
                ? List.of(new Entry(Place.Part.ANY, null))
                : Lists.join(entries(choice.get(1)), entries(choice.get(2)));
    }
}
