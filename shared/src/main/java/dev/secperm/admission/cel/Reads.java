package dev.secperm.admission.cel;

import dev.cel.common.ast.CelExpr;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields of the object that an expression's result may depend on. It errs towards too many. */
public final class Reads {
    /** If only the field's {@code presence} is read, its content does not matter. */
    public record Read(Place place, boolean presence) {
        /**
         * Whether the write can keep changing what is read. For example, {@code has(labels)} changes once at most when a
         * label is written.
         */
        public boolean disturbedBy(Place write) {
            return place.overlaps(write)
                    && !(presence && write.depth() > place.depth() && write.literal(place.depth()));
        }
    }

    private static final Place.Part ITEM = new Place.Part.Item("", null);

    private final Set<Read> reads = new LinkedHashSet<>();
    private Map<String, Place> variables;

    private Reads(Map<String, Place> variables) {
        this.variables = variables;
    }

    /** The map says where in the object each variable lies. */
    public static Set<Read> of(Expression expression, Map<String, Place> variables) {
        Reads finder = new Reads(variables);
        finder.use(expression.root());
        return finder.reads;
    }

    /** Whether it names no variable but {@code self}. */
    public static boolean selfAlone(Expression expression) {
        return expression
                .parts()
                .map(part -> part.identOrDefault().name())
                .noneMatch(List.of("element", "object", "oldObject", "request", "namespaceObject")::contains);
    }

    private void use(CelExpr expression) {
        add(follow(expression), false);
    }

    private void add(@Nullable Place place, boolean presence) {
        if (place != null) {
            reads.add(new Read(place, presence));
        }
    }

    /** The field that the expression stands for, which is not yet counted as read; null if it computes something. */
    private @Nullable Place follow(CelExpr expression) {
        switch (expression.getKind()) {
            case IDENT -> {
                return variables.get(expression.ident().name());
            }
            case CALL -> {
                return followCall(expression);
            }
            case SELECT -> {
                Place field = child(
                        follow(expression.select().operand()),
                        new Place.Part.Key(expression.select().field()));
                if (!expression.select().testOnly()) {
                    return field;
                }
                add(field, true);
            }
            case LIST -> expression.list().elements().forEach(this::use);
            case MAP ->
                expression
                        .map()
                        .entries()
                        .forEach(entry -> List.of(entry.key(), entry.value()).forEach(this::use));
            case STRUCT -> expression.struct().entries().forEach(entry -> use(entry.value()));
            case COMPREHENSION -> loop(expression.comprehension());
            default -> {}
        }
        return null;
    }

    private @Nullable Place followCall(CelExpr expression) {
        String function = expression.call().function();
        List<CelExpr> operands = Syntax.operands(expression, function);
        CelExpr comparedWithNull = Syntax.comparedWithNull(expression, "_==_", "_!=_");
        if (List.of("_?._", "_[_]", "_[?_]").contains(function)) {
            use(operands.get(1));
            return child(follow(operands.get(0)), Syntax.key(operands.get(1)));
        } else if (function.equals("orValue") || function.equals("value")) {
            operands.stream().skip(1).forEach(this::use);
            return follow(operands.get(0));
        } else if (comparedWithNull != null || function.equals("hasValue")) {
            add(follow(Objects.requireNonNullElse(comparedWithNull, operands.get(0))), true);
        } else if (function.equals("@in")) {
            use(operands.get(0));
            Place holder = follow(operands.get(1));
            add(child(holder, Syntax.key(operands.get(0))), true);
            add(child(holder, ITEM), false);
        } else {
            operands.forEach(this::use);
        }
        return null;
    }

    private void loop(CelExpr.CelComprehension loop) {
        Place range = follow(loop.iterRange());
        add(child(range, Place.Part.ANY), true);
        use(loop.accuInit());
        Map<String, Place> outer = variables;
        variables = new HashMap<>(outer);
        variables.compute(loop.iterVar(), (name, shadowed) -> child(range, ITEM));
        List.of(loop.loopCondition(), loop.loopStep(), loop.result()).forEach(this::use);
        variables = outer;
    }

    private static @Nullable Place child(@Nullable Place place, Place.Part part) {
        return place == null ? null : place.child(part);
    }
}
