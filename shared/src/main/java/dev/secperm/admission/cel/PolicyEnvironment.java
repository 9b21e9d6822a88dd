package dev.secperm.admission.cel;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelOptions;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerLibrary;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntimeLibrary;
import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.stream.Stream;

/** The CEL of the API server, Kyverno and Gatekeeper. It is built on first use. */
final class PolicyEnvironment {
    /** The sizes are the API server's. */
    private static final CelOptions OPTIONS = CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .enableQuotedIdentifierSyntax(true)
            .enablePrattParser(true)
            .maxExpressionCodePointSize(100_000)
            .maxParseRecursionDepth(250)
            .maxRegexProgramSize(10_000)
            .comprehensionMaxIterations(100_000)
            .build();

    static final Cel CEL = build();

    private PolicyEnvironment() {}

    private static Cel build() {
        List<Overload> functions =
                Lists.join(QuantityFunctions.ALL, Lists.join(PolicyFunctions.all(), Rewriter.functions()));
        CelBuilder builder = CelFactory.plannerCelBuilder()
                .setOptions(OPTIONS)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(CelExtensions.bindings())
                .addFunctionDeclarations(Overload.declarations(functions))
                .addFunctionBindings(Overload.bindings(functions));
        add(builder, CelExtensions.optional());
        add(builder, CelExtensions.strings());
        add(builder, CelExtensions.sets());
        add(builder, CelExtensions.lists());
        add(builder, CelExtensions.comprehensions());
        add(builder, CelExtensions.math());
        add(builder, CelExtensions.encoders(OPTIONS));
        Stream.of("object", "oldObject", "request", "namespaceObject", "params", "exceptions", Rewriter.SCOPE)
                .forEach(name -> builder.addVar(name, SimpleType.DYN));
        return builder.build();
    }

    private static <T extends CelCompilerLibrary & CelRuntimeLibrary> void add(CelBuilder builder, T library) {
        builder.addCompilerLibraries(library).addRuntimeLibraries(library);
    }
}
