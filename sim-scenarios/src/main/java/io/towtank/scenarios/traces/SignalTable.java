package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Quantity;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.core.signal.Signal;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a scenario's {@code signals}: curves, and CSV exports of dashboards. */
public final class SignalTable {
    private static final int MOST_ROWS = 1_000_000;
    private static final Pattern NO_DATA = Pattern.compile("(?i)nan|null|undefined|n/a");
    private static final Form REPEAT = Form.EMPTY.field(
            "repeat",
            Types.DURATION.with("not", Types.exactly(0)),
            "It starts anew after this long: 24h for a daily curve.");
    private static final Form CURVE =
            REPEAT.required("curve", Types.CURVE, "A value, or points over the time since time 0.");
    private static final Form FILE = Sheet.FORM
            .and(REPEAT)
            .and(TimeZero.FORM)
            .required("at", CellTemplate.TYPE, "A row's time: a date, or with its unit as in ${time}ms. ")
            .required("value", CellTemplate.TYPE, "A row's value. A row whose cell is empty or NaN is left out.");

    public static final ValueType TYPE = Types.CURVE.or(CURVE, FILE).map();

    /** The points of one file, counted from its first row. It is read once however many copies are made of the scenario. */
    private record Points(String text, Trace.Moment first) {}

    private SignalTable() {}

    public static List<Signal> read(Input signals, TimeZero zero) {
        return signals.entries().entrySet().stream()
                .map(entry -> read(entry.getKey(), entry.getValue(), zero))
                .toList();
    }

    static Stream<TimeZero.Start> starts(Input signals) {
        return signals.entries().values().stream()
                .filter(source -> source.isObject() && source.has("csv"))
                .map(SignalTable::start);
    }

    private static TimeZero.Start start(Input source) {
        return new TimeZero.Start(source, points(source).first());
    }

    private static Signal read(String name, Input source, TimeZero zero) {
        if (!source.isObject()) {
            return source.parsed(() -> Signal.of(name, source.text()));
        }
        boolean inFile = source.has("csv");
        if (!inFile) {
            CURVE.check(source);
        }
        Input curve = source.get(inFile ? "csv" : "curve");
        String text = inFile ? points(source).text() : curve.text();
        Signal once = curve.parsed(() -> Signal.of(name, text))
                .delayedBy(Duration.ofNanos(inFile ? zero.delayOf(start(source)) : 0));
        return source.get("repeat")
                .or(once, period -> period.parsed(() -> once.repeatingEvery(Duration.ofNanos(period.duration()))));
    }

    private static Points points(Input source) {
        FILE.check(source);
        return source.fields().decoded(Points.class, same -> readPoints(source));
    }

    private static Points readPoints(Input source) {
        Set<String> columns = new LinkedHashSet<>();
        CellTemplate at = column(source.get("at"), columns);
        CellTemplate value = column(source.get("value"), columns);
        NavigableMap<Long, Long> millis = new TreeMap<>();
        NavigableSet<Long> times = new TreeSet<>();
        Set<Boolean> dated = new HashSet<>();
        Sheet.read(source, columns, MOST_ROWS, row -> {
            Trace.Moment moment = at.number(row, Trace::moment);
            if (moment == null) {
                throw at.error(row, "the cell is empty");
            }
            dated.add(moment.dated());
            if (dated.size() > 1) {
                throw new BadInputException(row.position(), "some times are dates, and others are not");
            }
            times.add(moment.time());
            Long amount = value.hasCell(row, NO_DATA) ? null : value.number(row, SignalTable::millis);
            Long other = amount == null ? null : millis.put(moment.time(), amount);
            if (other != null && !other.equals(amount)) {
                throw at.error(
                        row,
                        "an earlier row has this time and another value; export one series, with the times in UTC");
            }
        });
        if (millis.isEmpty()) {
            throw source.get("value").error("no row has a value");
        }
        return new Points(
                millis.entrySet().stream()
                        .filter(point -> !isInsidePlateau(point, millis))
                        .map(point -> (point.getKey() - times.first()) + "ns=" + point.getValue() + "m")
                        .collect(Collectors.joining(",")),
                new Trace.Moment(times.first(), dated.contains(true)));
    }

    private static boolean isInsidePlateau(Map.Entry<Long, Long> point, NavigableMap<Long, Long> all) {
        return Stream.of(all.lowerEntry(point.getKey()), all.higherEntry(point.getKey()))
                .allMatch(next -> next != null && next.getValue().equals(point.getValue()));
    }

    private static CellTemplate column(Input mapping, Set<String> columns) {
        if (!CellTemplate.namesColumn(mapping.string())) {
            throw mapping.error("names no column; write ${NAME} for the column NAME");
        }
        return new CellTemplate(mapping, columns);
    }

    /** Dashboards write thousands with a capital K. */
    private static long millis(String cell) {
        return Quantity.parse(cell.replaceFirst("K$", "k")).millis();
    }
}
