package io.towtank.core.cel;

import static io.towtank.core.cel.Functions.BOOL;
import static io.towtank.core.cel.Functions.DOUBLE;
import static io.towtank.core.cel.Functions.INT;
import static io.towtank.core.cel.Functions.STRING;

import dev.cel.common.types.OpaqueType;
import io.towtank.core.cel.Functions.ValueType;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Semver;
import java.util.List;
import java.util.function.BiFunction;

/** Kubernetes' functions for quantities and semantic versions. */
record Quantities(Functions functions) {
    static final ValueType<Quantity> QUANTITY =
            new ValueType<>(OpaqueType.create("kubernetes.Quantity"), Quantity.class);
    private static final ValueType<Semver> SEMVER =
            new ValueType<>(OpaqueType.create("kubernetes.Semver"), Semver.class);

    void addQuantities() {
        functions.parser("quantity", "isQuantity", QUANTITY, Quantity::parse);
        functions.function("sign", INT, QUANTITY, amount -> (long) amount.signum());
        functions.method("sign", INT, QUANTITY, amount -> (long) amount.signum());
        functions.method("isInteger", BOOL, QUANTITY, Quantities::isInteger);
        functions.method("asApproximateFloat", DOUBLE, QUANTITY, Quantity::toDouble);
        functions.method("asInteger", INT, QUANTITY, amount -> {
            if (!isInteger(amount)) {
                throw new BadInputException("cannot convert value to integer");
            }
            return amount.whole();
        });
        functions.method("add", QUANTITY, QUANTITY, QUANTITY, Quantity::plus);
        functions.method("sub", QUANTITY, QUANTITY, QUANTITY, Quantity::minus);
        functions.method("add", QUANTITY, QUANTITY, INT, (amount, more) -> amount.plus(Quantity.parse(more)));
        functions.method("sub", QUANTITY, QUANTITY, INT, (amount, less) -> amount.minus(Quantity.parse(less)));
        addComparisons(QUANTITY);
    }

    private static boolean isInteger(Quantity amount) {
        return Quantity.parse(amount.whole()).compareTo(amount) == 0;
    }

    void addVersions() {
        BiFunction<String, Boolean, Semver> parse =
                (text, lenient) -> lenient ? Semver.parseLeniently(text) : Semver.parse(text);
        functions.parser("semver", "isSemver", SEMVER, Semver::parse);
        functions.add(
                "semver",
                false,
                SEMVER,
                List.of(STRING, BOOL),
                args -> parse.apply((String) args[0], (Boolean) args[1]));
        functions.add(
                "isSemver",
                false,
                BOOL,
                List.of(STRING, BOOL),
                args -> Functions.succeeds(() -> parse.apply((String) args[0], (Boolean) args[1])));
        functions.method("major", INT, SEMVER, Semver::major);
        functions.method("minor", INT, SEMVER, Semver::minor);
        functions.method("patch", INT, SEMVER, Semver::patch);
        addComparisons(SEMVER);
    }

    private <T extends Comparable<T>> void addComparisons(ValueType<T> type) {
        functions.method(
                "compareTo", INT, type, type, (first, second) -> (long) Integer.signum(first.compareTo(second)));
        functions.method("isLessThan", BOOL, type, type, (first, second) -> first.compareTo(second) < 0);
        functions.method("isGreaterThan", BOOL, type, type, (first, second) -> first.compareTo(second) > 0);
    }
}
