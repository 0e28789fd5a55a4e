package io.towtank.scenarios.report.format;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Columns of text, aligned as kubectl aligns them. */
public final class Table {
    private static final int GAP = 3;

    private record Row(UnaryOperator<String> paint, List<String> cells) {}

    private final List<Row> rows = new ArrayList<>();

    public static Table of(List<List<String>> rows) {
        Table table = new Table();
        rows.forEach(cells -> table.row(UnaryOperator.identity(), cells));
        return table;
    }

    public Table row(String... cells) {
        return row(UnaryOperator.identity(), List.of(cells));
    }

    /** A row that one of {@link Style}'s methods paints. */
    public Table row(UnaryOperator<String> paint, List<String> cells) {
        rows.add(new Row(paint, cells.stream().map(Style::safe).toList()));
        return this;
    }

    /** The rows, each ending in a line break. */
    @Override
    public String toString() {
        int[] widths =
                new int[rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0)];
        for (Row row : rows) {
            // A row's last cell needs no padding, so it may be long without widening its column.
            for (int i = 0; i < row.cells().size() - 1; i++) {
                widths[i] = Math.max(widths[i], row.cells().get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.cells().size(); i++) {
                String cell = row.cells().get(i);
                line.append(cell).append(" ".repeat(Math.max(0, widths[i] + GAP - cell.length())));
            }
            text.append(row.paint().apply(line.toString().stripTrailing())).append('\n');
        }
        return text.toString();
    }
}
