package io.towtank.core.model;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Moments, as nanoseconds since the epoch, and their form in the API. */
public final class Times {
    /** An unset timestamp, earlier than any real time. For a time that never comes, use {@link #FOREVER}. */
    public static final long NEVER = Long.MIN_VALUE;

    /** A time that never comes. It is later than any real time. */
    public static final long FOREVER = Long.MAX_VALUE;

    public static final long MILLISECOND = 1_000_000L;
    public static final long SECOND = 1000 * MILLISECOND;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    /** The start of the year 2200, which leaves room to add a span without overflow. */
    private static final long LAST_SECOND = 7_258_118_400L;

    private static final String PLAIN = "0000-00-00T00:00:00Z";

    private Times() {}

    /** Reads an RFC 3339 timestamp. One before 1970, as Go's zero time is, gives {@link #NEVER}. */
    public static long parse(String text) {
        try {
            if (isPlain(text)) {
                LocalDateTime utc = LocalDateTime.of(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, 10),
                        number(text, 11, 13),
                        number(text, 14, 16),
                        number(text, 17, 19));
                return of(utc.toInstant(ZoneOffset.UTC));
            }
            return of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeException e) {
            throw new BadInputException("\"" + text + "\" is not a timestamp such as 2025-01-01T00:00:00Z");
        }
    }

    /** Whether it has the form that the API writes. A dump holds millions; {@code TimesBench} shows the gain. */
    private static boolean isPlain(String text) {
        if (text.length() != PLAIN.length()) {
            return false;
        }
        for (int i = 0; i < PLAIN.length(); i++) {
            char c = text.charAt(i);
            if (PLAIN.charAt(i) == '0' ? c < '0' || c > '9' : c != PLAIN.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    /** That moment; {@link #NEVER} for one before 1970. One past the year 2200 is refused. */
    public static long of(Instant instant) {
        if (instant.getEpochSecond() > LAST_SECOND) {
            throw new BadInputException(instant + " is past the year 2200, the last that can be simulated");
        }
        return instant.getEpochSecond() < 0 ? NEVER : instant.getEpochSecond() * SECOND + instant.getNano();
    }

    /** That moment, which must not be {@link #NEVER}. */
    public static Instant toInstant(long time) {
        return Instant.ofEpochSecond(0, time);
    }

    /** Writes a moment as the API does, in whole seconds. */
    public static String format(long time) {
        // Instant's own text needs DateTimeFormatter, which is slow to start.
        LocalDateTime utc = LocalDateTime.ofEpochSecond(Math.floorDiv(time, SECOND), 0, ZoneOffset.UTC);
        return utc + (utc.getSecond() == 0 ? ":00Z" : "Z");
    }

    /** Drops the fraction of a second, as the API does with every timestamp that it stores. */
    public static long truncate(long time) {
        return time == NEVER ? NEVER : time - time % SECOND;
    }

    /** That many seconds as a span, held to 50 years either way so that sums with it cannot overflow. */
    public static long seconds(long count) {
        long most = 50 * 365 * DAY / SECOND;
        return Math.max(-most, Math.min(most, count)) * SECOND;
    }
}
