package dev.secperm.admission.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableMap;
import dev.cel.common.ast.CelMutableExpr.CelMutableSelect;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.navigation.TraversalOrder;
import dev.cel.common.types.CelType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rewrites the CEL features that the policy engines have and the Java library lacks into plain calls and maps. It runs
 * between parsing and type checking.
 */
final class Rewriter {
    /** The name under which an expression gets its {@link Scope}. No expression can spell it. */
    static final String SCOPE = "@scope";

    private final boolean kyverno;
    private long nextId = Integer.MAX_VALUE;

    private Rewriter(boolean kyverno) {
        this.kyverno = kyverno;
    }

    static CelAbstractSyntaxTree rewritten(CelAbstractSyntaxTree parsed, boolean kyverno) {
        CelMutableAst tree = CelMutableAst.fromCelAst(parsed);
        Rewriter rewriter = new Rewriter(kyverno);
        CelNavigableMutableAst.fromAst(tree)
                .getRoot()
                .allNodes(TraversalOrder.POST_ORDER)
                .map(CelNavigableMutableExpr::expr)
                .toList()
                .forEach(rewriter::rewrite);
        return tree.toParsedAst();
    }

    /**
     * The functions that rewritten expressions call. As in Kubernetes, {@code has(x.y)} is false, and no error, if x is not
     * a map.
     */
    static List<Overload> functions() {
        List<CelType> named = List.of(SimpleType.DYN, SimpleType.STRING);
        CelType optional = OptionalType.create(SimpleType.DYN);
        return List.of(
                new Overload(
                        "@variable",
                        false,
                        SimpleType.DYN,
                        named,
                        given -> ((Scope) given[0]).variable((String) given[1])),
                new Overload(
                        "@has",
                        false,
                        SimpleType.BOOL,
                        named,
                        given -> fields(given).containsKey(given[1])),
                new Overload(
                        "@field",
                        false,
                        optional,
                        named,
                        given -> Optional.ofNullable(fields(given).get(given[1]))),
                new Overload(
                        "@optional",
                        false,
                        optional,
                        List.of(SimpleType.DYN),
                        given -> given[0] instanceof Optional ? given[0] : Optional.of(given[0])));
    }

    private static Map<?, ?> fields(Object[] given) {
        if (given[0] instanceof Scope scope) {
            return Map.of(given[1], scope.variable((String) given[1]));
        }
        Object plain = given[0] instanceof Optional<?> optional ? optional.orElse(null) : given[0];
        return plain instanceof Map<?, ?> map ? map : Map.of();
    }

    private void rewrite(CelMutableExpr node) {
        switch (node.getKind()) {
            case STRUCT -> asMap(node);
            case SELECT -> select(node, node.select());
            case CALL -> {
                CelMutableCall call = node.call();
                if (call.function().equals("_?._")) {
                    call.setFunction("@field");
                    call.setArg(0, scoped(call.args().get(0)));
                } else if (List.of("indexOf", "lastIndexOf").contains(call.function())
                        && call.args().size() == 1) {
                    // The library would reject the overloads for lists and for strings as ambiguous.
                    call.setFunction("@" + call.function());
                } else if (kyverno
                        && call.function().equals("orValue")
                        && call.target().isPresent()) {
                    call.setTarget(call("@optional", forgiving(call.target().get())));
                }
            }
            default -> {}
        }
    }

    private void select(CelMutableExpr node, CelMutableSelect select) {
        CelMutableExpr operand = select.operand();
        if (select.testOnly()) {
            node.setCall(CelMutableCall.create("@has", scoped(operand), text(select.field())));
        } else if (isVariables(operand)) {
            node.setCall(CelMutableCall.create("@variable", scoped(operand), text(select.field())));
        }
    }

    private static boolean isVariables(CelMutableExpr node) {
        return node.getKind() == CelExpr.ExprKind.Kind.IDENT
                && node.ident().name().equals("variables");
    }

    private CelMutableExpr scoped(CelMutableExpr node) {
        return isVariables(node) ? CelMutableExpr.ofIdent(nextId++, SCOPE) : node;
    }

    /** Upstream invents a type for every name under {@code Object}. Here the name becomes one more entry of a map. */
    private void asMap(CelMutableExpr node) {
        List<CelMutableMap.Entry> entries = new ArrayList<>();
        entries.add(CelMutableMap.Entry.create(
                nextId++,
                text(PolicyExpression.TYPE),
                call("dyn", text(node.struct().messageName()))));
        node.struct()
                .entries()
                .forEach(entry -> entries.add(CelMutableMap.Entry.create(
                        entry.id(), text(entry.fieldKey()), entry.value(), entry.optionalEntry())));
        node.setCall(CelMutableCall.create("dyn", CelMutableExpr.ofMap(nextId++, CelMutableMap.create(entries))));
    }

    /** Kyverno's {@code orValue} also takes a plain path, and gives its default where a key is missing. */
    private CelMutableExpr forgiving(CelMutableExpr path) {
        if (path.getKind() == CelExpr.ExprKind.Kind.SELECT) {
            return call(
                    "@field",
                    forgiving(path.select().operand()),
                    text(path.select().field()));
        } else if (path.getKind() == CelExpr.ExprKind.Kind.CALL
                && List.of("_[_]", "@field").contains(path.call().function())) {
            List<CelMutableExpr> arguments = path.call().args();
            return call(
                    path.call().function().equals("@field") ? "@field" : "_[?_]",
                    forgiving(arguments.get(0)),
                    arguments.get(1));
        }
        return path;
    }

    private CelMutableExpr call(String function, CelMutableExpr... arguments) {
        return CelMutableExpr.ofCall(nextId++, CelMutableCall.create(function, arguments));
    }

    private CelMutableExpr text(String value) {
        return CelMutableExpr.ofConstant(nextId++, CelConstant.ofValue(value));
    }
}
