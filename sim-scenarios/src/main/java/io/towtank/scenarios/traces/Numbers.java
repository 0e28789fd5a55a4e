package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers as spreadsheets write them, with a decimal comma or with grouped thousands, and guesses nothing.
 *
 * @param mark the decimal mark, if the user has said which it is; or else empty
 * @param dotIsUsual whether a lone dot is a decimal point without doubt, as it is among commas
 */
record Numbers(String mark, boolean dotIsUsual) {
    static final Numbers PLAIN = new Numbers("", true);

    private static final int LONGEST = 64;
    private static final Pattern CELL =
            Pattern.compile("\\+?([\\d.,'’ ]*\\d[.,]?)([eE][+-]?\\d{1,2})? ?([a-zA-Zµ][\\w.]*)?");
    private static final Pattern DOUBTFUL = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern WITH_POINT =
            Pattern.compile("(\\d*|[1-9]\\d{0,2}([,'’ ]\\d{2,3})*[,'’ ]\\d{3})(\\.\\d*)?");
    private static final Pattern WITH_COMMA = Pattern.compile("(\\d*|[1-9]\\d{0,2}([.'’ ]\\d{3})+)(,\\d*)?");

    static Numbers of(Input decimal, char separator) {
        return new Numbers(decimal.or("", given -> given.oneOf("decimal mark", List.of(".", ","))), separator == ',');
    }

    /**
     * The cell with its number spelt plainly. One that is no number, with or without a unit, is left as it is. So are
     * bare digits, whose leading zeros count in the minutes of a time.
     */
    String plain(String cell) {
        Matcher parts = CELL.matcher(cell);
        if (cell.length() > LONGEST || cell.chars().allMatch(Character::isDigit) || !parts.matches()) {
            return cell;
        }
        String digits = parts.group(1);
        boolean point = !mark.equals(",") && WITH_POINT.matcher(digits).matches();
        boolean comma = !mark.equals(".") && WITH_COMMA.matcher(digits).matches();
        if (!point && !comma) {
            return cell;
        }
        if (point && comma && DOUBTFUL.matcher(digits).matches() && !(dotIsUsual && digits.contains("."))) {
            throw new BadInputException("\"" + cell + "\" may have a decimal mark or grouped thousands; say which the"
                    + " decimal mark is, with decimalMark: \".\" or \",\" beside csv");
        }
        String number = point
                ? digits.replaceAll("[^\\d.]", "")
                : digits.replaceAll("[^\\d,]", "").replace(',', '.');
        String exponent = parts.group(2) == null ? "" : parts.group(2);
        return new BigDecimal(number + exponent).stripTrailingZeros().toPlainString()
                + (parts.group(3) == null ? "" : parts.group(3));
    }
}
