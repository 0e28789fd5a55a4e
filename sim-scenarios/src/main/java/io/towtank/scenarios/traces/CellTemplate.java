package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value of a mapping, in which {@code ${NAME}} stands for a row's cell of the column NAME. */
final class CellTemplate {
    static final ValueType TYPE = Types.TEXT.with(
            "pattern", "\\$\\{[^{}]+\\}", "errorMessage", "Expected a value with a column, such as ${NAME}.");

    private static final Pattern COLUMN = Pattern.compile("\\$\\{([^{}]+)}");

    private static final Pattern WITH_UNIT = Pattern.compile("[\\d.]+\\p{L}+");

    /** A lone i is no unit: it makes Mi of a cell's M. */
    private static final Pattern UNIT = Pattern.compile("(?!i$)\\p{L}+");

    private final Input input;
    /** Text, a column, text, and so on. */
    private final List<String> parts = new ArrayList<>();

    /** Adds the columns that it names to the set. */
    CellTemplate(Input input, Set<String> columns) {
        this.input = input;
        String text = input.or("", Input::text);
        Matcher column = COLUMN.matcher(text);
        int end = 0;
        while (column.find()) {
            parts.add(text.substring(end, column.start()));
            parts.add(column.group(1).strip());
            columns.add(column.group(1).strip());
            end = column.end();
        }
        parts.add(text.substring(end));
    }

    static boolean namesColumn(String text) {
        return COLUMN.matcher(text).find();
    }

    /** Empty if the mapping leaves it out, or one of its cells is empty. */
    String text(Row row) {
        return filled(row, (cell, suffix) -> cell);
    }

    /** What the parser makes of it once its numbers are spelt plainly, or {@code null} if it is left out or a cell is empty. */
    <T> @Nullable T number(Row row, Function<String, T> parser) {
        try {
            String text = filled(
                    row, (cell, suffix) -> withoutSecondUnit(row.numbers().plain(cell), suffix));
            return text.isEmpty() && (parts.size() > 1 || !isGiven()) ? null : parser.apply(text);
        } catch (BadInputException problem) {
            throw error(row, problem.problem());
        }
    }

    /** Joined, a cell's 5m and a mapping's s would be read as 5ms. */
    private static String withoutSecondUnit(String cell, String suffix) {
        if (UNIT.matcher(suffix).matches() && WITH_UNIT.matcher(cell).matches()) {
            throw new BadInputException("\"" + cell + "\" has a unit, and the mapping adds " + suffix);
        }
        return cell;
    }

    /** Whether one of the cells that it names matches the pattern. */
    boolean hasCell(Row row, Pattern pattern) {
        return IntStream.iterate(1, i -> i < parts.size(), i -> i + 2)
                .anyMatch(i -> pattern.matcher(row.cell(parts.get(i))).matches());
    }

    /** The spelling gets each cell, and the text that follows it in the mapping. */
    private String filled(Row row, BinaryOperator<String> spelling) {
        StringBuilder text = new StringBuilder(parts.get(0));
        for (int i = 1; i < parts.size(); i += 2) {
            String cell = row.cell(parts.get(i));
            if (cell.isEmpty()) {
                return "";
            }
            text.append(spelling.apply(cell, parts.get(i + 1))).append(parts.get(i + 1));
        }
        return text.toString();
    }

    boolean isGiven() {
        return input.isPresent();
    }

    /** A complaint about the row's cell, or about the mapping if that names no column. */
    BadInputException error(Row row, String problem) {
        return parts.size() == 1
                ? input.error(problem)
                : new BadInputException(row.position(), "the column " + parts.get(1) + ": " + problem);
    }
}
