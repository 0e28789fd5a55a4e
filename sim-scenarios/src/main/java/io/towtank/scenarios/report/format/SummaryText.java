package io.towtank.scenarios.report.format;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.TextOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A summary for a terminal, which ends with the verdict. */
public final class SummaryText {
    private static final int MOST_ITEMS = 20;
    private static final int MOST_ROWS = 30;

    private SummaryText() {}

    public static String of(Summary summary, TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        List<String> parts = new ArrayList<>();
        List<Summary.Item> troubles = summary.troubles();
        first(troubles, MOST_ITEMS, everything).forEach(item -> parts.add(text(item, style)));
        parts.add(style.hiddenRows(everything ? 0 : troubles.size() - MOST_ITEMS, "items"));
        parts.add(Table.of(first(summary.table(), MOST_ROWS, everything))
                + style.hiddenRows(everything ? 0 : summary.table().size() - MOST_ROWS, "rows"));
        parts.add(first(summary.notes(), MOST_ROWS, everything).stream()
                        .map(note -> (note.startsWith("warning: ") ? style.warning(note) : Style.safe(note)) + "\n")
                        .collect(Collectors.joining())
                + style.hiddenRows(everything ? 0 : summary.notes().size() - MOST_ROWS, "lines"));
        parts.add(GapReport.text(summary.gaps(), style, everything));
        parts.add(painted(summary.conclusion().name(), summary.conclusion(), style) + ": " + summary.headline() + "\n");
        parts.removeIf(String::isEmpty);
        return String.join("\n", parts);
    }

    private static <T> List<T> first(List<T> all, int most, boolean everything) {
        return everything || all.size() <= most ? all : all.subList(0, most);
    }

    private static String text(Summary.Item item, Style style) {
        String name = item.name() + (item.conclusion() == Conclusion.INCONCLUSIVE ? ", as far as it is modelled" : "");
        return painted(name, item.conclusion(), style) + "\n"
                + Style.safeLines(item.text()).indent(2)
                + (item.replay().isEmpty() ? "" : "  " + style.faint("Replay: " + item.replay()) + "\n");
    }

    private static String painted(String text, Conclusion conclusion, Style style) {
        return switch (conclusion) {
            case FAILED -> style.bad(text);
            case INCONCLUSIVE -> style.warning(text);
            case PASSED -> style.good(text);
            case UNCHECKED -> style.bold(text);
        };
    }
}
