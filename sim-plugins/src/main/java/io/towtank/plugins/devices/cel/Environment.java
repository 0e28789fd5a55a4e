package io.towtank.plugins.devices.cel;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Semver;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a selector can name: the variable {@code device}, and Kubernetes' functions for quantities and versions. */
final class Environment {
    private static final int MAX_ITERATIONS = 100_000;
    private static final Type<String> STRING = new Type<>(SimpleType.STRING, String.class);
    private static final Type<Long> INT = new Type<>(SimpleType.INT, Long.class);
    private static final Type<Boolean> BOOL = new Type<>(SimpleType.BOOL, Boolean.class);
    private static final Type<Double> DOUBLE = new Type<>(SimpleType.DOUBLE, Double.class);
    private static final Type<Quantity> QUANTITY = new Type<>(OpaqueType.create("kubernetes.Quantity"), Quantity.class);
    private static final Type<Semver> SEMVER = new Type<>(OpaqueType.create("kubernetes.Semver"), Semver.class);

    static final Cel CEL = new Environment().build();

    private final CelBuilder builder = CelFactory.plannerCelBuilder();

    private record Type<T>(CelType declared, Class<T> java) {}

    private record DeviceType(CelType type) implements CelTypeProvider {
        @Override
        public ImmutableCollection<CelType> types() {
            return ImmutableList.of(type);
        }

        @Override
        public Optional<CelType> findType(String name) {
            return Optional.of(type).filter(known -> known.name().equals(name));
        }
    }

    private Cel build() {
        ImmutableMap<String, CelType> fields = ImmutableMap.of(
                "driver",
                SimpleType.STRING,
                "attributes",
                byDomain(SimpleType.DYN),
                "capacity",
                byDomain(QUANTITY.declared()));
        CelType device = StructType.create(
                "kubernetes.DRADevice", fields.keySet(), name -> Optional.ofNullable(fields.get(name)));
        addQuantities();
        addVersions();
        return builder.setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .comprehensionMaxIterations(MAX_ITERATIONS)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(
                        CelExtensions.bindings(),
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.comprehensions())
                .addRuntimeLibraries(
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.comprehensions())
                .setTypeProvider(new DeviceType(device))
                .addVar("device", device)
                .setResultType(SimpleType.BOOL)
                .build();
    }

    private static CelType byDomain(CelType value) {
        return MapType.create(SimpleType.STRING, MapType.create(SimpleType.STRING, value));
    }

    private void addQuantities() {
        function("quantity", QUANTITY, STRING, Quantity::parse);
        function("isQuantity", BOOL, STRING, text -> succeeds(() -> Quantity.parse(text)));
        function("sign", INT, QUANTITY, amount -> (long) amount.signum());
        method("sign", INT, QUANTITY, amount -> (long) amount.signum());
        method("isInteger", BOOL, QUANTITY, Environment::isInteger);
        method(
                "asApproximateFloat",
                DOUBLE,
                QUANTITY,
                amount -> isInteger(amount) ? amount.whole() : amount.millis() / 1e3);
        method("asInteger", INT, QUANTITY, amount -> {
            if (!isInteger(amount)) {
                throw new BadInputException("cannot convert value to integer");
            }
            return amount.whole();
        });
        method("add", QUANTITY, QUANTITY, QUANTITY, Quantity::plus);
        method("sub", QUANTITY, QUANTITY, QUANTITY, Quantity::minus);
        method("add", QUANTITY, QUANTITY, INT, (amount, more) -> amount.plus(Quantity.parse(more)));
        method("sub", QUANTITY, QUANTITY, INT, (amount, less) -> amount.minus(Quantity.parse(less)));
        addComparisons(QUANTITY);
    }

    private static boolean isInteger(Quantity amount) {
        return Quantity.parse(amount.whole()).compareTo(amount) == 0;
    }

    private void addVersions() {
        BiFunction<String, Boolean, Semver> parse =
                (text, lenient) -> lenient ? Semver.parseLeniently(text) : Semver.parse(text);
        function("semver", SEMVER, STRING, Semver::parse);
        function("isSemver", BOOL, STRING, text -> succeeds(() -> Semver.parse(text)));
        add("semver", false, SEMVER, List.of(STRING, BOOL), args -> parse.apply((String) args[0], (Boolean) args[1]));
        add(
                "isSemver",
                false,
                BOOL,
                List.of(STRING, BOOL),
                args -> succeeds(() -> parse.apply((String) args[0], (Boolean) args[1])));
        method("major", INT, SEMVER, Semver::major);
        method("minor", INT, SEMVER, Semver::minor);
        method("patch", INT, SEMVER, Semver::patch);
        addComparisons(SEMVER);
    }

    private static boolean succeeds(Supplier<Object> parser) {
        try {
            return parser.get() != null;
        } catch (BadInputException malformed) {
            return false;
        }
    }

    private <T extends Comparable<T>> void addComparisons(Type<T> type) {
        method("compareTo", INT, type, type, (first, second) -> (long) Integer.signum(first.compareTo(second)));
        method("isLessThan", BOOL, type, type, (first, second) -> first.compareTo(second) < 0);
        method("isGreaterThan", BOOL, type, type, (first, second) -> first.compareTo(second) > 0);
    }

    private <R, A> void function(String name, Type<R> result, Type<A> argument, Function<A, R> body) {
        add(
                name,
                false,
                result,
                List.of(argument),
                args -> body.apply(argument.java().cast(args[0])));
    }

    private <R, A> void method(String name, Type<R> result, Type<A> target, Function<A, R> body) {
        add(
                name,
                true,
                result,
                List.of(target),
                args -> body.apply(target.java().cast(args[0])));
    }

    private <R, A, B> void method(
            String name, Type<R> result, Type<A> target, Type<B> argument, BiFunction<A, B, R> body) {
        add(
                name,
                true,
                result,
                List.of(target, argument),
                args -> body.apply(target.java().cast(args[0]), argument.java().cast(args[1])));
    }

    @SuppressWarnings("Immutable") // The bodies are functions of their arguments alone.
    private void add(
            String name, boolean isMethod, Type<?> result, List<Type<?>> parameters, Function<Object[], Object> body) {
        List<CelType> types = parameters.stream().map(Type::declared).toList();
        String id =
                (isMethod ? "." : "") + name + types.stream().map(CelType::name).toList();
        CelFunctionOverload overload = body::apply;
        builder.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                        name,
                        isMethod
                                ? CelOverloadDecl.newMemberOverload(id, result.declared(), types)
                                : CelOverloadDecl.newGlobalOverload(id, result.declared(), types)))
                .addFunctionBindings(CelFunctionBinding.from(
                        id, parameters.stream().<Class<?>>map(Type::java).toList(), overload));
    }
}
