package io.towtank.core.cel;

import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import io.towtank.core.model.BadInputException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Declares functions to CEL's checker and binds them in its runtime. */
record Functions(CelBuilder builder) {
    static final ValueType<String> STRING = new ValueType<>(SimpleType.STRING, String.class);
    static final ValueType<Long> INT = new ValueType<>(SimpleType.INT, Long.class);
    static final ValueType<Boolean> BOOL = new ValueType<>(SimpleType.BOOL, Boolean.class);
    static final ValueType<Double> DOUBLE = new ValueType<>(SimpleType.DOUBLE, Double.class);

    record ValueType<T>(CelType declared, Class<T> java) {
        static ValueType<?> listOf(CelType element) {
            return new ValueType<>(ListType.create(element), List.class);
        }
    }

    /** Adds a function that parses a text, and one that tells whether it would succeed. */
    <T> void parser(String name, String test, ValueType<T> type, Function<String, T> parse) {
        function(name, type, STRING, parse);
        function(test, BOOL, STRING, text -> succeeds(() -> parse.apply(text)));
    }

    static boolean succeeds(Supplier<Object> parser) {
        try {
            return parser.get() != null;
        } catch (BadInputException malformed) {
            return false;
        }
    }

    <R, A> void function(String name, ValueType<R> result, ValueType<A> argument, Function<A, R> body) {
        add(
                name,
                false,
                result,
                List.of(argument),
                args -> body.apply(argument.java().cast(args[0])));
    }

    <R, A> void method(String name, ValueType<R> result, ValueType<A> target, Function<A, R> body) {
        add(
                name,
                true,
                result,
                List.of(target),
                args -> body.apply(target.java().cast(args[0])));
    }

    <R, A, B> void method(
            String name, ValueType<R> result, ValueType<A> target, ValueType<B> argument, BiFunction<A, B, R> body) {
        add(
                name,
                true,
                result,
                List.of(target, argument),
                args -> body.apply(target.java().cast(args[0]), argument.java().cast(args[1])));
    }

    @SuppressWarnings("Immutable") // The bodies are functions of their arguments alone.
    void add(
            String name,
            boolean isMethod,
            ValueType<?> result,
            List<ValueType<?>> parameters,
            Function<Object[], Object> body) {
        List<CelType> types = parameters.stream().map(ValueType::declared).toList();
        String id =
                (isMethod ? "." : "") + name + types.stream().map(CelType::name).toList();
        CelFunctionOverload overload = body::apply;
        builder.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                        name,
                        isMethod
                                ? CelOverloadDecl.newMemberOverload(id, result.declared(), types)
                                : CelOverloadDecl.newGlobalOverload(id, result.declared(), types)))
                .addFunctionBindings(CelFunctionBinding.from(
                        id, parameters.stream().<Class<?>>map(ValueType::java).toList(), overload));
    }
}
