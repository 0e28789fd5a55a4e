package io.towtank.scenarios.traces;

import io.towtank.core.model.BadInputException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates as people and spreadsheets write them, and refuses those that can be read in two ways. */
final class Dates {
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String NAME = "(?<month>[a-z]{3,9})\\.?";
    private static final String CLOCK = "(?:(?:T|,? +(?:at )?)(?<hour>\\d\\d?):(?<minute>\\d\\d)"
            + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})\\d*)?)? ?(?:(?<half>[ap])\\.?m\\.?)?"
            + " ?(?:Z|UTC|GMT)?(?:(?<offset>[+-]\\d\\d(?::?\\d\\d)?)(?: [a-z]{3,5})?)?)?";

    /** With slashes or dashes, the day comes first in some countries and second in others. */
    private static final Pattern EITHER_ORDER = form("(?<day>\\d\\d?)[/-](?<month>\\d\\d?)[/-]" + YEAR);

    private static final List<Pattern> FORMS = List.of(
            form(YEAR + "[-/.](?<month>\\d\\d?|[a-z]{3,9})[-/.]" + DAY),
            form(DAY + "\\.?[-/ ]?(?:of )?" + NAME + ",?[-/ ]?" + YEAR),
            form(NAME + "[-/ ]" + DAY + ",?[-/ ]" + YEAR),
            form(DAY + "\\. ?(?<month>\\d\\d?)\\. ?" + YEAR),
            EITHER_ORDER);

    private Dates() {}

    private static Pattern form(String date) {
        return Pattern.compile(WEEKDAY + date + CLOCK, Pattern.CASE_INSENSITIVE);
    }

    /** Null if the text does not have the form of a date. Without a time it is midnight, and without a zone UTC. */
    static @Nullable Instant parse(String text) {
        for (Pattern form : FORMS) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                try {
                    return date(parts, text)
                            .atTime(time(parts))
                            .toInstant(ZoneOffset.of(Objects.requireNonNullElse(parts.group("offset"), "Z")));
                } catch (DateTimeException impossible) {
                    throw new BadInputException("\"" + text + "\" is no date: " + impossible.getMessage());
                }
            }
        }
        return null;
    }

    private static LocalDate date(Matcher parts, String text) {
        int year = number(parts, "year");
        int month = month(parts.group("month"));
        int day = number(parts, "day");
        if (!parts.pattern().equals(EITHER_ORDER) || day > 12 || day == month) {
            return LocalDate.of(year, month, day);
        }
        LocalDate monthFirst = LocalDate.of(year, /* month= */ day, /* dayOfMonth= */ month);
        if (month > 12) {
            return monthFirst;
        }
        throw new BadInputException("\"" + text + "\" may be " + LocalDate.of(year, month, day) + " or " + monthFirst
                + "; write the column's dates with the year first, or with the month's name");
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
                return month.getValue();
            }
        }
        throw new DateTimeException(text + " is not the English name of a month");
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            if (hour < 1 || hour > 12) {
                throw new DateTimeException("with AM or PM, the hour is from 1 to 12");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String nanos = (Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), Integer.parseInt(nanos));
    }

    private static int number(Matcher parts, String group) {
        return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
    }
}
