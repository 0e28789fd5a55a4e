package io.towtank.plugins.shared;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;

/**
 * A schedule in the standard syntax of robfig/cron, which CronJobs use: five fields, {@code @hourly} and its like, or
 * {@code @every 90m}. Java's cron libraries differ from it on {@code ?}, on {@code @every} and on when the two day
 * fields are alternatives, so it is read here.
 */
public sealed interface CronSchedule {
    /** The first due time after that one, or {@link Times#NEVER} if there is none in the next five years. */
    long next(long after);

    /** Reads a schedule in UTC. */
    static CronSchedule parse(String text) {
        return parse(text, "");
    }

    /**
     * Reads a schedule, which may start with {@code TZ=} or {@code CRON_TZ=}.
     *
     * @param timeZone a name from the tz database, or an empty text for UTC
     * @throws BadInputException if the schedule or the zone is not understood
     */
    static CronSchedule parse(String text, String timeZone) {
        List<String> words = List.of(text.strip().split("\\s+", -1));
        String zoneName = timeZone;
        if (words.size() > 1 && (text.startsWith("TZ=") || text.startsWith("CRON_TZ="))) {
            zoneName = words.get(0).substring(text.indexOf('=') + 1);
            words = words.subList(1, words.size());
        }
        if (words.get(0).equals("@every") && words.size() == 2) {
            return new Every(Math.max(Times.SECOND, Times.truncate(Durations.parse(words.get(1)))));
        }
        if (words.get(0).startsWith("@")) {
            words = List.of(expand(String.join(" ", words)).split(" ", -1));
        }
        if (words.size() != 5) {
            throw new BadInputException("the schedule \"" + text + "\" needs five fields, but has " + words.size());
        }
        return new Calendar(
                CronField.MINUTE.parse(words.get(0)),
                CronField.HOUR.parse(words.get(1)),
                CronField.DAY.parse(words.get(2)),
                CronField.MONTH.parse(words.get(3)),
                CronField.WEEKDAY.parse(words.get(4)),
                zone(zoneName).getRules());
    }

    private static String expand(String descriptor) {
        return switch (descriptor) {
            case "@yearly", "@annually" -> "0 0 1 1 *";
            case "@monthly" -> "0 0 1 * *";
            case "@weekly" -> "0 0 * * 0";
            case "@daily", "@midnight" -> "0 0 * * *";
            case "@hourly" -> "0 * * * *";
            default -> throw new BadInputException("\"" + descriptor + "\" is not a schedule such as @daily");
        };
    }

    private static ZoneId zone(String name) {
        try {
            return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new BadInputException("unknown time zone " + name);
        }
    }

    /** A fixed delay, in nanoseconds. */
    record Every(long delay) implements CronSchedule {
        @Override
        public long next(long after) {
            return Times.truncate(after) + delay;
        }
    }

    /** Five fields, each as the set of bits that {@link CronField} gives. */
    record Calendar(long minutes, long hours, long days, long months, long weekdays, ZoneRules zone)
            implements CronSchedule {
        /** It follows the wall clock: a time that a change of offset skips is missed, and one it repeats comes twice. */
        @Override
        public long next(long after) {
            long from = (after / Times.MINUTE + 1) * 60;
            long end = from + 6 * 366 * Times.DAY / Times.SECOND;
            while (from < end) {
                Instant start = Instant.ofEpochSecond(from);
                ZoneOffset offset = zone.getOffset(start);
                ZoneOffsetTransition change = zone.nextTransition(start);
                long until = change == null ? end : Math.min(end, change.toEpochSecond());
                LocalDateTime limit = LocalDateTime.ofEpochSecond(until, 0, offset);
                LocalDateTime found = firstMatch(LocalDateTime.ofEpochSecond(from, 0, offset), limit);
                if (found.isBefore(limit)) {
                    return found.toEpochSecond(offset) * Times.SECOND;
                }
                from = until;
            }
            return Times.NEVER;
        }

        private LocalDateTime firstMatch(LocalDateTime from, LocalDateTime limit) {
            LocalDateTime time = from;
            while (time.isBefore(limit)) {
                if (!isDue(time.toLocalDate())) {
                    time = time.toLocalDate().plusDays(1).atStartOfDay();
                } else if (!has(hours, time.getHour())) {
                    time = time.withMinute(0).plusHours(stepsToNext(hours, time.getHour(), 24));
                } else if (!has(minutes, time.getMinute())) {
                    time = time.plusMinutes(stepsToNext(minutes, time.getMinute(), 60));
                } else {
                    break;
                }
            }
            return time;
        }

        /** When both day fields are restricted, either will do. */
        private boolean isDue(LocalDate date) {
            boolean day = has(days, date.getDayOfMonth());
            boolean weekday = has(weekdays, date.getDayOfWeek().getValue() % 7);
            boolean starred = ((days | weekdays) & CronField.STAR) != 0;
            return has(months, date.getMonthValue()) && (starred ? day && weekday : day || weekday);
        }

        /** How far it is to the next value that is set, or else to the end of the range. */
        private static int stepsToNext(long bits, int value, int end) {
            return Math.min(Long.numberOfTrailingZeros(bits >>> value), end - value);
        }

        private static boolean has(long bits, int value) {
            return (bits & (1L << value)) != 0;
        }
    }
}
