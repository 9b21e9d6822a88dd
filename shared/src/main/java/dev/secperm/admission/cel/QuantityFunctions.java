package dev.secperm.admission.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.secperm.manifest.BadInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Kubernetes' quantity library. A number counts too, since a manifest may say {@code cpu: 2}. */
@SuppressWarnings("Immutable") // The bodies capture only other pure functions.
final class QuantityFunctions {
    private static final CelType QUANTITY = OpaqueType.create("kubernetes.Quantity");

    static final List<Overload> ALL = List.of(
            new Overload("quantity", false, QUANTITY, List.of(SimpleType.DYN), arguments -> of(arguments[0])),
            new Overload(
                    "isQuantity",
                    false,
                    SimpleType.BOOL,
                    List.of(SimpleType.DYN),
                    arguments -> Quantity.parse(arguments[0].toString()) != null),
            new Overload("sign", false, SimpleType.INT, List.of(QUANTITY), arguments ->
                    (long) of(arguments[0]).amount().signum()),
            unary("sign", SimpleType.INT, quantity -> (long) quantity.amount().signum()),
            unary("isInteger", SimpleType.BOOL, Quantity::integer),
            unary("asInteger", SimpleType.INT, quantity -> quantity.amount().longValueExact()),
            unary(
                    "asApproximateFloat",
                    SimpleType.DOUBLE,
                    quantity -> quantity.amount().doubleValue()),
            binary("isGreaterThan", SimpleType.BOOL, QUANTITY, (a, b) -> a.compareTo(b) > 0),
            binary("isLessThan", SimpleType.BOOL, QUANTITY, (a, b) -> a.compareTo(b) < 0),
            binary("compareTo", SimpleType.INT, QUANTITY, (a, b) -> (long) a.compareTo(b)),
            binary("add", QUANTITY, SimpleType.DYN, (a, b) -> new Quantity(a.add(b))),
            binary("sub", QUANTITY, SimpleType.DYN, (a, b) -> new Quantity(a.subtract(b))));

    private QuantityFunctions() {}

    private static Overload unary(String name, CelType result, Function<Quantity, Object> body) {
        return new Overload(name, true, result, List.of(QUANTITY), arguments -> body.apply(of(arguments[0])));
    }

    private static Overload binary(
            String name, CelType result, CelType other, BiFunction<BigDecimal, BigDecimal, Object> body) {
        return new Overload(
                name,
                true,
                result,
                List.of(QUANTITY, other),
                arguments ->
                        body.apply(of(arguments[0]).amount(), of(arguments[1]).amount()));
    }

    private static Quantity of(Object value) {
        Quantity quantity = value instanceof Quantity given ? given : Quantity.parse(value.toString());
        if (quantity == null) {
            throw new BadInputException(null, "quantity() was given something that is not a quantity");
        }
        return quantity;
    }
}
