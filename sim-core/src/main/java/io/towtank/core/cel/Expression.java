package io.towtank.core.cel;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import io.towtank.core.model.BadInputException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A compiled expression. It is immutable. Its failures are {@code BadInputException}s, in upstream's words. */
public final class Expression {
    public static final CelType QUANTITY = Quantities.QUANTITY.declared();

    private static final int MAX_ITERATIONS = 1_000_000;
    private static final Pattern MISSING_KEY = Pattern.compile("key '(.*)' is not present in map.*");
    private static final Cel CEL = environment();

    private final CelRuntime.Program program;
    private final CelType type;

    private record Structs(ImmutableMap<String, CelType> byName) implements CelTypeProvider {
        @Override
        public ImmutableCollection<CelType> types() {
            return ImmutableList.copyOf(byName.values());
        }

        @Override
        public Optional<CelType> findType(String name) {
            return Optional.ofNullable(byName.get(name));
        }
    }

    /**
     * @param structs the struct types that the variables use, by name; their values are maps
     */
    public Expression(String text, Map<String, CelType> variables, Map<String, CelType> structs) {
        CelCompilerBuilder compiler =
                CEL.toCompilerBuilder().setTypeProvider(new Structs(ImmutableMap.copyOf(structs)));
        variables.forEach(compiler::addVar);
        try {
            CelAbstractSyntaxTree tree = compiler.build().compile(text).getAst();
            this.program = CEL.createProgram(tree);
            this.type = tree.getResultType();
        } catch (CelValidationException invalid) {
            throw new BadInputException(invalid.getErrors().get(0).getMessage().replace(" (in container '')", ""));
        } catch (CelEvaluationException failure) {
            throw new BadInputException(describe(failure));
        }
    }

    public static CelType struct(String name, Map<String, CelType> fields) {
        ImmutableMap<String, CelType> copy = ImmutableMap.copyOf(fields);
        return StructType.create(name, copy.keySet(), field -> Optional.ofNullable(copy.get(field)));
    }

    private static Cel environment() {
        Functions functions = new Functions(CelFactory.plannerCelBuilder());
        new Quantities(functions).addQuantities();
        new Quantities(functions).addVersions();
        new ListsAndTexts(functions).addLists();
        new ListsAndTexts(functions).addSearches();
        new ListsAndTexts(functions).addFormats();
        new Addresses(functions).addUrls();
        new Addresses(functions).addIps();
        return functions
                .builder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .comprehensionMaxIterations(MAX_ITERATIONS)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(
                        CelExtensions.bindings(),
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.lists(),
                        CelExtensions.comprehensions())
                .addRuntimeLibraries(
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.lists(),
                        CelExtensions.comprehensions())
                .build();
    }

    /** Whether its result may be of that type. */
    public boolean mayGive(CelType wanted) {
        return type.equals(wanted) || type.equals(SimpleType.DYN);
    }

    public Object evaluate(Map<String, ?> variables) {
        try {
            return program.eval(variables);
        } catch (CelEvaluationException failure) {
            throw new BadInputException(describe(failure));
        }
    }

    private static String describe(CelEvaluationException failure) {
        String text = String.valueOf(failure.getMessage()).replaceFirst("^evaluation error( at \\S+)?: ", "");
        if (failure.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND) {
            Matcher key = MISSING_KEY.matcher(text);
            return "no such key: " + (key.matches() ? key.group(1) : text);
        }
        if (failure.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND) {
            return "no such overload";
        }
        return failure.getCause() instanceof BadInputException cause ? cause.problem() : text;
    }
}
