package dev.secperm.admission.cel;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.stream.Collectors;

/** One form of a function that CEL itself lacks. A member's receiver is its first parameter. */
@SuppressWarnings("Immutable") // The bodies capture only other pure functions.
record Overload(String name, boolean member, CelType result, List<CelType> parameters, CelFunctionOverload body) {

    static List<CelFunctionDecl> declarations(List<Overload> all) {
        return all.stream()
                .collect(Collectors.groupingBy(
                        Overload::name, Collectors.mapping(Overload::declaration, Collectors.toList())))
                .entrySet()
                .stream()
                .map(overloads -> CelFunctionDecl.newFunctionDeclaration(overloads.getKey(), overloads.getValue()))
                .toList();
    }

    static List<CelFunctionBinding> bindings(List<Overload> all) {
        return Lists.map(
                all,
                each -> CelFunctionBinding.from(
                        each.id(), Lists.<CelType, Class<?>>map(each.parameters, Overload::javaType), each.body));
    }

    private CelOverloadDecl declaration() {
        return member
                ? CelOverloadDecl.newMemberOverload(id(), result, parameters)
                : CelOverloadDecl.newGlobalOverload(id(), result, parameters);
    }

    private String id() {
        return (member ? "member_" : "global_") + name + "_" + parameters.size();
    }

    private static Class<?> javaType(CelType type) {
        return type.kind() == CelKind.LIST ? List.class : type.kind() == CelKind.STRING ? String.class : Object.class;
    }
}
