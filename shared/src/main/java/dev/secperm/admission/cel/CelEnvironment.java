package dev.secperm.admission.cel;

import dev.cel.common.CelOptions;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import java.util.stream.Stream;

/** The CEL of secperm's own Mutations. It is built on first use, so a run with no expression pays nothing for it. */
final class CelEnvironment {
    private static final CelOptions OPTIONS = CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .maxExpressionCodePointSize(10_000)
            .maxParseRecursionDepth(100)
            .maxRegexProgramSize(10_000)
            .comprehensionMaxIterations(100_000)
            .build();

    static final CelCompiler COMPILER = compiler();
    static final CelRuntime RUNTIME = CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .addLibraries(CelExtensions.optional(), CelExtensions.strings())
            .addFunctionBindings(Overload.bindings(QuantityFunctions.ALL))
            .build();

    private CelEnvironment() {}

    private static CelCompiler compiler() {
        CelCompilerBuilder builder = CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(OPTIONS)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addLibraries(CelExtensions.optional(), CelExtensions.strings())
                .addFunctionDeclarations(Overload.declarations(QuantityFunctions.ALL));
        Stream.of("self", "element", "object", "oldObject", "request", "namespaceObject")
                .forEach(name -> builder.addVar(name, SimpleType.DYN));
        return builder.build();
    }
}
