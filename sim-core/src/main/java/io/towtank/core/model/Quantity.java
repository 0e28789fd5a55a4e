package io.towtank.core.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An amount in Kubernetes' notation, such as {@code 500m} or {@code 2Gi}. Equal amounts are equal in any notation. */
public final class Quantity implements Comparable<Quantity> {
    public static final Quantity ZERO = new Quantity(BigDecimal.ZERO, Notation.DECIMAL);

    private static final Pattern SYNTAX = Pattern.compile(
            "([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40}))([KMGTPE]i|[eE][+-]?\\d{1,2}|[numkMGTPE]?)");
    private static final List<String> DECIMAL_SUFFIXES = List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
    private static final List<String> BINARY_SUFFIXES = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final int NANO = -9;
    private static final BigDecimal MOST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final BigDecimal LEAST = MOST.negate();

    private enum Notation {
        DECIMAL,
        BINARY,
        EXPONENT
    }

    private final BigDecimal amount;
    private final Notation notation;

    private Quantity(BigDecimal amount, Notation notation) {
        this.amount = amount.stripTrailingZeros();
        this.notation = notation;
    }

    /** Reads a string or a number of a manifest. */
    public static Quantity parse(Object value) {
        if (value instanceof Long whole) {
            return new Quantity(BigDecimal.valueOf(whole), Notation.DECIMAL);
        }
        if (value instanceof Double fraction && Double.isFinite(fraction)) {
            return rounded(BigDecimal.valueOf(fraction), Notation.DECIMAL);
        }
        if (!(value instanceof String text)) {
            throw Fields.mismatch("a quantity such as 500m or 2Gi", value);
        }
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            throw new BadInputException("\"" + text + "\" is not a quantity such as 500m, 2, 128Mi or 1G");
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        String suffix = parts.group(2);
        if (DECIMAL_SUFFIXES.contains(suffix)) {
            return rounded(number.scaleByPowerOfTen(NANO + 3 * DECIMAL_SUFFIXES.indexOf(suffix)), Notation.DECIMAL);
        }
        if (BINARY_SUFFIXES.contains(suffix)) {
            BigDecimal unit = BigDecimal.valueOf(1L << (10 * BINARY_SUFFIXES.indexOf(suffix)));
            return rounded(number.multiply(unit).min(MOST), Notation.BINARY);
        }
        return rounded(number.scaleByPowerOfTen(Integer.parseInt(suffix.substring(1))), Notation.EXPONENT);
    }

    /** An amount as {@link Resources} counts it: millicores of CPU, and whole units of anything else. */
    public static Quantity of(String resource, long amount) {
        boolean bytes =
                resource.endsWith(Resources.MEMORY) || resource.endsWith("storage") || resource.contains("hugepages-");
        return new Quantity(
                BigDecimal.valueOf(amount, resource.equals(Resources.CPU) ? 3 : 0),
                bytes ? Notation.BINARY : Notation.DECIMAL);
    }

    private static Quantity rounded(BigDecimal amount, Notation notation) {
        return new Quantity(amount.scale() <= -NANO ? amount : amount.setScale(-NANO, RoundingMode.UP), notation);
    }

    /** The amount as {@link Resources} counts that resource, rounded up. */
    public long amountOf(String resource) {
        return resource.equals(Resources.CPU) ? millis() : whole();
    }

    /** In whole units, rounded up. */
    public long whole() {
        return toLong(amount);
    }

    /** In thousandths, rounded up. */
    public long millis() {
        return toLong(amount.scaleByPowerOfTen(3));
    }

    /** The nearest {@code double}. */
    public double toDouble() {
        return amount.doubleValue();
    }

    /** Rounded up to a thousandth, as the API server stores a resource. */
    Quantity roundedToMillis() {
        return amount.scale() <= 3 ? this : new Quantity(amount.setScale(3, RoundingMode.UP), notation);
    }

    public int signum() {
        return amount.signum();
    }

    /** The sum, in this amount's notation unless it is zero. */
    public Quantity plus(Quantity other) {
        return new Quantity(amount.add(other.amount), signum() == 0 ? other.notation : notation);
    }

    public Quantity minus(Quantity other) {
        return plus(new Quantity(other.amount.negate(), other.notation));
    }

    Quantity max(Quantity other) {
        return compareTo(other) >= 0 ? this : other;
    }

    private static long toLong(BigDecimal value) {
        return value.setScale(0, RoundingMode.UP).min(MOST).max(LEAST).longValue();
    }

    @Override
    public int compareTo(Quantity other) {
        return amount.compareTo(other.amount);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Quantity that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return amount.hashCode();
    }

    /** The canonical form, as the API server writes it: {@code 1.5} is {@code 1500m}, and {@code 1024Mi} is {@code 1Gi}. */
    @Override
    public String toString() {
        if (signum() == 0) {
            return "0";
        }
        if (notation == Notation.BINARY
                && amount.scale() <= 0
                && amount.abs().compareTo(BigDecimal.valueOf(1024)) >= 0) {
            BigInteger bytes = amount.toBigInteger();
            int power = Math.min(bytes.getLowestSetBit() / 10, BINARY_SUFFIXES.size() - 1);
            return bytes.shiftRight(10 * power) + BINARY_SUFFIXES.get(power);
        }
        int exponent = Math.floorDiv(-amount.scale(), 3) * 3;
        if (notation != Notation.EXPONENT) {
            exponent = Math.min(exponent, 18);
        }
        String digits = amount.scaleByPowerOfTen(-exponent).toBigInteger().toString();
        if (notation == Notation.EXPONENT) {
            return exponent == 0 ? digits : digits + "e" + exponent;
        }
        return digits + DECIMAL_SUFFIXES.get((exponent - NANO) / 3);
    }
}
