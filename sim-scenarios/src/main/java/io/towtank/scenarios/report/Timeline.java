package io.towtank.scenarios.report;

import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The steps and events of a run, folded until they fit on a screen. */
final class Timeline {
    private static final int MAX_LINES = 40;
    private static final int LONGEST_MESSAGE = 160;
    private static final List<String> ROUTINE = List.of("Pulling", "Pulled", "Created");

    /** An entry, and how many like it came before the next step. */
    private static final class Line {
        final Entry first;
        long lastTime;
        int count = 1;
        boolean oneObject = true;

        Line(Entry first) {
            this.first = first;
            this.lastTime = first.time();
        }
    }

    private final long start;
    private final Style style;

    Timeline(long start, Style style) {
        this.start = start;
        this.style = style;
    }

    String whole(Result result) {
        return table(entries(result).stream().map(Line::new).toList(), Integer.MAX_VALUE);
    }

    String brief(Result result) {
        List<Entry> entries = entries(result);
        long startUp = endOfStartUp(result);
        entries.removeIf(entry -> entry instanceof Event event
                && (ROUTINE.contains(event.reason()) || (!event.warning() && event.time() < startUp)));
        List<Line> lines = fold(entries, Event::about, MAX_LINES);
        if (lines.size() > MAX_LINES) {
            lines = fold(entries, event -> event.about().kind(), Integer.MAX_VALUE);
        }
        if (lines.size() <= MAX_LINES) {
            return table(lines, LONGEST_MESSAGE);
        }
        return table(lines.subList(0, MAX_LINES / 2), LONGEST_MESSAGE)
                + style.hiddenRows(lines.size() - MAX_LINES, "lines")
                + table(lines.subList(lines.size() - MAX_LINES / 2, lines.size()), LONGEST_MESSAGE);
    }

    /**
     * The time before which Normal events only tell how the given workloads came up: that of the first step or warning,
     * but within the first minute. Without either, the start is all there is to tell.
     */
    static long endOfStartUp(Result result) {
        long start = result.simulation().world().startTime();
        return Stream.concat(
                        result.steps().stream(),
                        result.simulation().events().stream().filter(Event::warning))
                .mapToLong(entry -> Math.min(entry.time(), start + Times.MINUTE))
                .min()
                .orElse(start);
    }

    String of(List<Event> events) {
        return table(events.stream().map(Line::new).toList(), Integer.MAX_VALUE);
    }

    private static List<Entry> entries(Result result) {
        List<Entry> entries = new ArrayList<>(result.simulation().events());
        entries.addAll(result.steps());
        entries.sort(Comparator.comparingLong(Entry::id));
        return entries;
    }

    /** Folds the events of one source, reason and subject. It stops once it has more than so many lines. */
    private static List<Line> fold(List<Entry> entries, Function<Event, Object> subject, int enough) {
        List<Line> lines = new ArrayList<>();
        Map<String, Map<String, Map<Object, Line>>> sinceStep = new HashMap<>();
        for (int i = 0; i < entries.size() && lines.size() <= enough; i++) {
            Entry entry = entries.get(i);
            if (!(entry instanceof Event event)) {
                sinceStep.clear();
                lines.add(new Line(entry));
                continue;
            }
            Map<Object, Line> bySubject = sinceStep
                    .computeIfAbsent(event.source(), source -> new HashMap<>())
                    .computeIfAbsent(event.reason(), reason -> new HashMap<>());
            Line like = bySubject.get(subject.apply(event));
            if (like == null) {
                Line line = new Line(entry);
                bySubject.put(subject.apply(event), line);
                lines.add(line);
            } else {
                like.count++;
                like.lastTime = entry.time();
                like.oneObject = like.oneObject && like.first.about().equals(entry.about());
            }
        }
        return lines;
    }

    private String table(List<Line> lines, int longestMessage) {
        Table table = new Table();
        for (Line line : lines) {
            String time = clock(line.first.time() - start);
            if (line.first instanceof Event event) {
                String message = event.message().strip();
                table.row(
                        event.warning() ? style::warning : Style::safe,
                        List.of(
                                time,
                                event.reason() + repeats(line),
                                Names.of(event.about()) + (line.oneObject ? "" : ", ..."),
                                message.length() > longestMessage
                                        ? message.substring(0, longestMessage) + "..."
                                        : message));
            } else if (line.first instanceof Note step) {
                table.row(style::bold, List.of(time, "> " + step.message()));
            }
        }
        return table.toString();
    }

    private String repeats(Line line) {
        boolean spansTime = line.lastTime - line.first.time() >= Times.MINUTE;
        String until = spansTime ? " until " + clock(line.lastTime - start).replaceFirst("\\.\\d+$", "") : "";
        return line.count > 1 ? " (x" + line.count + until + ")" : "";
    }

    /** To the millisecond, as in {@code 1m5.25s}. */
    static String span(long nanos) {
        return Durations.format(nanos - nanos % Times.MILLISECOND);
    }

    /** As in {@code 0:10.250}, {@code 1:05:00.000} or {@code 2d 3:00:00.000}. */
    static String clock(long span) {
        String seconds = ":" + padded(span % Times.MINUTE / Times.SECOND, 2) + "."
                + padded(span % Times.SECOND / Times.MILLISECOND, 3);
        long minutes = span % Times.HOUR / Times.MINUTE;
        if (span < Times.HOUR) {
            return minutes + seconds;
        }
        return (span < Times.DAY ? "" : span / Times.DAY + "d ") + span % Times.DAY / Times.HOUR + ":"
                + padded(minutes, 2) + seconds;
    }

    /** {@code String.format} is slow to start. */
    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
