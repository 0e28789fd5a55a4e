package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arrivals of a CSV file, in the order of time and then of its rows. Their times count from the first. */
record Trace(List<Arrival> arrivals, Moment first) {
    private static final int MOST_ROWS = 1_000_000;
    private static final long LONGEST = Times.seconds(Long.MAX_VALUE);
    private static final Pattern COUNT = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,19})?)(ns|us|ms|s|m|h|d)");

    private static final ValueType MOMENT = Types.DURATION.or(
            CellTemplate.TYPE,
            Types.TEXT.with(
                    "pattern",
                    "^\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d",
                    "errorMessage",
                    "Expected a date such as 2025-01-31 08:00:00."));

    static final Form FORM = Sheet.FORM
            .and(PodMapping.form(Types.QUANTITY.or(CellTemplate.TYPE)))
            .field("name", Types.SCALAR, "The pod's name. The default is a numbered one.")
            .field("at", MOMENT, "0s", "When the pod comes: a time with its unit, as in ${start}s, or a date.")
            .field("until", MOMENT, "When it is deleted, started or not.")
            .field("runFor", Types.DURATION.or(CellTemplate.TYPE), "How long it runs once it has started.")
            .and(TimeZero.FORM);

    /** A time of a row, and whether it is a date or counts from time 0. */
    record Moment(long time, boolean dated) {}

    /** The file is read once, however many copies are made of the scenario. */
    static Trace of(Input source, String stem) {
        FORM.check(source);
        return source.has("name")
                ? source.fields().decoded(Trace.class, same -> read(source, stem))
                : read(source, stem);
    }

    private static Trace read(Input source, String stem) {
        Set<String> columns = new LinkedHashSet<>();
        CellTemplate names = new CellTemplate(source.get("name"), columns);
        CellTemplate at = new CellTemplate(source.get("at"), columns);
        CellTemplate until = new CellTemplate(source.get("until"), columns);
        CellTemplate runFor = new CellTemplate(source.get("runFor"), columns);
        PodMapping pods = new PodMapping(source, source, columns);
        List<Arrival> arrivals = new ArrayList<>();
        Set<Boolean> dated = new LinkedHashSet<>();
        Sheet.read(source, columns, MOST_ROWS, row -> {
            Moment start = at.isGiven() ? at.number(row, Trace::moment) : new Moment(0, false);
            if (start == null) {
                throw at.error(row, "the cell is empty");
            }
            Moment end = until.number(row, Trace::moment);
            dated.add(start.dated());
            dated.add(end == null ? start.dated() : end.dated());
            if (dated.size() > 1) {
                throw new BadInputException(row.position(), "some times are dates, and others are not");
            }
            if (end != null && end.time() < start.time()) {
                throw until.error(row, "the pod is deleted before it arrives");
            }
            Long length = runFor.number(row, Durations::parse);
            arrivals.add(new Arrival(
                    start.time(),
                    Objects.requireNonNullElse(length, Arrival.FOR_EVER),
                    end == null ? Arrival.FOR_EVER : end.time(),
                    names.isGiven() ? names.text(row) : stem + "-" + (arrivals.size() + 1),
                    pods.model(row),
                    row.position()));
        });
        arrivals.sort(Comparator.comparingLong(Arrival::at));
        long origin = arrivals.get(0).at();
        arrivals.replaceAll(arrival -> within(origin == 0 ? arrival : arrival.earlierBy(origin)));
        return new Trace(List.copyOf(arrivals), new Moment(origin, dated.contains(true)));
    }

    /** With the first one that long after time 0. */
    Iterator<Arrival> after(long delay) {
        return delay == 0
                ? arrivals.iterator()
                : arrivals.stream()
                        .map(arrival -> within(arrival.earlierBy(-delay)))
                        .iterator();
    }

    private static Arrival within(Arrival arrival) {
        if (Math.max(arrival.at(), arrival.until()) > LONGEST - Math.max(0, arrival.runFor())) {
            throw new BadInputException(
                    arrival.position(), "this is past the limit of 50 years after time 0; is the unit right?");
        }
        return arrival;
    }

    static Moment moment(String text) {
        Matcher count = COUNT.matcher(text);
        if (count.matches()) {
            // Seconds since 1970 are more than a duration may be.
            BigDecimal nanos =
                    new BigDecimal(count.group(1)).multiply(BigDecimal.valueOf(Durations.parse("1" + count.group(2))));
            if (nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
                throw new BadInputException("\"" + text + "\" is centuries away; is the unit right?");
            }
            return new Moment(nanos.longValue(), false);
        }
        Instant date = Dates.parse(text);
        if (date != null) {
            long time = Times.parse(date.toString());
            if (time < 0) {
                throw new BadInputException("\"" + text + "\" is before 1970");
            }
            return new Moment(time, true);
        }
        try {
            return new Moment(Durations.parse(text), false);
        } catch (BadInputException neither) {
            throw new BadInputException("\"" + text + "\" is neither a time with its unit, such as 90s, nor a date such"
                    + " as 2025-01-31 08:00:00; a mapping adds the unit as in ${time}s");
        }
    }
}
