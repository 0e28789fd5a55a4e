package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves unquoted YAML scalars as kubectl does, which reads YAML 1.1 and converts it to JSON. */
final class Scalars {
    private static final Pattern WHOLE =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|([1-9]\\d*|0))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
    private static final Pattern FRACTION = Pattern.compile("[-+]?(?:\\.\\d+|\\d+(?:\\.\\d*)?)(?:[eE][-+]?\\d+)?");
    private static final int LONGEST_NUMBER = 400;

    private Scalars() {}

    static Object resolve(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> Fields.NULL;
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> true;
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" -> false;
            default -> isNotFinite(text) ? number(Double.NaN) : mayBeNumber(text) ? numberOrText(text) : text;
        };
    }

    /** A whole number is a {@code Long} however it was written, as {@code 1e3} and {@code 2.0} are to Go. */
    static Object number(double value) {
        if (!Double.isFinite(value)) {
            throw new BadInputException("this number is not finite; if it is text, put it in quotes");
        }
        if (value == Math.rint(value) && Math.abs(value) < 0x1p63) {
            return (long) value;
        }
        return value;
    }

    static boolean isNotFinite(String text) {
        return switch (text) {
            case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF" -> true;
            case "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF" -> true;
            default -> false;
        };
    }

    private static boolean mayBeNumber(String text) {
        char first = text.charAt(0);
        return text.length() <= LONGEST_NUMBER
                && ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.');
    }

    private static Object numberOrText(String text) {
        String digits = text.replace("_", "");
        Matcher whole = WHOLE.matcher(digits);
        if (whole.matches()) {
            int group = 2;
            while (whole.group(group) == null) {
                group++;
            }
            BigInteger value = new BigInteger(whole.group(1) + whole.group(group), RADIX_OF_GROUP[group]);
            if (value.bitLength() < Long.SIZE) {
                return value.longValue();
            }
        }
        double fraction = FRACTION.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        return Double.isFinite(fraction) ? number(fraction) : text;
    }
}
