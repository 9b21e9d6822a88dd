package dev.secperm.admission.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.runtime.CelEvaluationListener;
import dev.secperm.manifest.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops one evaluation that costs too much: a unit for each step, and more for each long string or list that it handles. */
final class Cost implements CelEvaluationListener {
    /** The API server allows one expression the same number of its own, similar units. */
    private static final long LIMIT = 1_000_000;

    private final Map<Long, Long> multipliers;
    private final Map<Long, Long> sizes = new HashMap<>();
    private long spent;

    /**
     * {@code multipliers} maps the id of an argument of {@code replace} or {@code join} to the id of its receiver, since the
     * result's size is their product.
     */
    Cost(Map<Long, Long> multipliers) {
        this.multipliers = multipliers;
    }

    @Override
    public void callback(CelExpr expression, Object result) {
        long size = result instanceof String text ? text.length() : result instanceof List<?> list ? list.size() : 0;
        // A list may hold one large value many times over, which comparing it would then walk in full.
        boolean built =
                expression.getKind() == CelExpr.ExprKind.Kind.LIST || expression.getKind() == CelExpr.ExprKind.Kind.MAP;
        spent += built ? CelValues.weight(result, LIMIT) : 1 + size / 10;
        if (!multipliers.isEmpty()) {
            sizes.put(expression.id(), size);
            spent += size * sizes.getOrDefault(multipliers.get(expression.id()), 0L) / 10;
        }
        if (spent > LIMIT) {
            throw new BadInputException(null, "it costs more than " + LIMIT + " units");
        }
    }
}
