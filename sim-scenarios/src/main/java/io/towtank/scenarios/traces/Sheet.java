package io.towtank.scenarios.traces;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Unicode;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV file as spreadsheets save it. Its header is the first row that has every column that the mapping names. */
public final class Sheet {
    /** The fields that name the file. */
    static final Form FORM = Form.EMPTY
            .required(
                    "csv",
                    Types.TEXT,
                    "The file, relative to this one. In the values beside it, ${NAME} stands for a row's cell of the column NAME.")
            .field("decimalMark", Types.oneOf(".", ","), "Needed only for a number in doubt, such as 12,000.");

    private static final long MOST_BYTES = 1L << 30;
    private static final int LONGEST_ROW = 1 << 20;
    private static final int ROWS_BEFORE_HEADER = 50;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final Pattern PACKED = Pattern.compile("(?i).*\\.(gz|zip|xlsx|ods)");
    private static final Pattern TOTAL = Pattern.compile("((Grand|GRAND) )?(Totals?|TOTALS?|Sum|SUM):?");

    private final Input source;
    private final Path path;
    private final Set<String> columns;
    private @Nullable Header best;
    private int rows;

    /** A row that may be the header, with those of the wanted columns that it has. */
    private record Header(char separator, int line, List<String> cells, Map<String, Integer> indexes) {
        /** The more of the columns the better, and then the more cells. */
        long merit() {
            return indexes.size() * (long) LONGEST_ROW + cells.size();
        }
    }

    private Sheet(Input source, Set<String> columns) {
        this.source = source;
        this.columns = columns;
        this.path = path(source);
    }

    /** The file that the source's {@code csv} names, beside the file that the source is in. */
    public static Path path(Input source) {
        Input name = source.get("csv");
        try {
            return Path.of(name.position().file()).resolveSibling(name.string());
        } catch (InvalidPathException e) {
            throw name.error("is not a path: " + e.getReason());
        }
    }

    /** Hands over each row of the source's file. */
    static void read(Input source, Set<String> columns, int mostRows, Consumer<Row> taker) {
        if (columns.isEmpty()) {
            throw source.error("uses no column of its file; write ${NAME} for the column NAME");
        }
        new Sheet(source, columns).read(mostRows, taker);
    }

    private void read(int mostRows, Consumer<Row> taker) {
        Header header = findHeader();
        refuseMoreThan(mostRows, header);
        Numbers numbers = Numbers.of(source.get("decimalMark"), header.separator());
        scan(header.separator(), record -> {
            List<String> cells = cells(record);
            int line = (int) record.getStartingLineNumber();
            if (line <= header.line() || cells.stream().allMatch(String::isEmpty) || cells.equals(header.cells())) {
                return true;
            }
            Position position = new Position(path.toString(), line, 1);
            rows++;
            if (TOTAL.matcher(cells.get(0)).matches()) {
                throw new BadInputException(position, "this looks like a row of totals; remove it");
            }
            int width = header.cells().size();
            if (cells.size() < width || cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty())) {
                throw new BadInputException(
                        position,
                        "this row has " + cells.size() + " cells, but the header has " + width
                                + (cells.size() < width ? "" : "; quote a cell that has the separator in it"));
            }
            taker.accept(new Row(position, header.indexes(), cells, numbers));
            return true;
        });
        if (rows == 0) {
            throw new BadInputException(new Position(path.toString(), header.line(), 1), "no row follows the header");
        }
    }

    /** Counting is far quicker than mapping, and takes no memory. */
    private void refuseMoreThan(int mostRows, Header header) {
        scan(header.separator(), record -> {
            int line = (int) record.getStartingLineNumber();
            if (line - header.line() > mostRows && !record.getFields().stream().allMatch(String::isBlank)) {
                throw new BadInputException(
                        new Position(path.toString(), line, 1), "there are more lines than the limit of " + mostRows);
            }
            return true;
        });
    }

    private Header findHeader() {
        BadInputException unreadable = null;
        for (char separator : SEPARATORS) {
            try {
                scan(
                        separator,
                        record -> !consider(separator, record) && record.getStartingLineNumber() < ROWS_BEFORE_HEADER);
            } catch (BadInputException problem) {
                // Quotes make sense with the right separator only.
                unreadable = unreadable == null ? problem : unreadable;
            }
        }
        Header header = best;
        if (header == null) {
            throw unreadable != null ? unreadable : new BadInputException(Position.of(path.toString()), "has no rows");
        }
        Position position = new Position(path.toString(), header.line(), 1);
        for (String column : columns) {
            long count =
                    header.cells().stream().filter(cell -> isSame(cell, column)).count();
            if (count != 1) {
                throw new BadInputException(
                        position,
                        count > 1
                                ? "the header has the column \"" + column + "\" twice"
                                : "the header lacks a column that " + source.position() + " maps: "
                                        + Words.unknown("column", column, header.cells()));
            }
        }
        return header;
    }

    /** Tells whether that row has all the columns. */
    private boolean consider(char separator, CsvRecord record) {
        List<String> cells = cells(record);
        Map<String, Integer> indexes = new HashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            for (String column : columns) {
                if (isSame(cells.get(i), column)) {
                    indexes.put(column, i);
                }
            }
        }
        Header header = new Header(separator, (int) record.getStartingLineNumber(), cells, indexes);
        if (best == null || header.merit() > best.merit()) {
            best = header;
        }
        return indexes.size() == columns.size();
    }

    private static boolean isSame(String cell, String column) {
        return plain(cell).equals(plain(column));
    }

    private static String plain(String name) {
        return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }

    private static List<String> cells(CsvRecord record) {
        return record.getFields().stream()
                .map(cell -> cell.replace('\u00a0', ' ').replace('\u202f', ' ').strip())
                .toList();
    }

    private void scan(char separator, Predicate<CsvRecord> goOn) {
        Position file = Position.of(path.toString());
        if (!Files.isRegularFile(path)) {
            throw source.get("csv").error("there is no file " + path);
        }
        try (InputStream bytes = Files.newInputStream(path)) {
            if (Files.size(path) > MOST_BYTES) {
                throw new BadInputException(file, "this file is larger than the limit of 1 GiB");
            }
            if (PACKED.matcher(path.toString()).matches()) {
                throw new BadInputException(file, "this file is compressed; unpack it, or save the workbook as CSV");
            }
            for (CsvRecord record : CsvReader.builder()
                    .fieldSeparator(separator)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .trimWhitespacesAroundQuotes(true)
                    .maxBufferSize(LONGEST_ROW)
                    .ofCsvRecord(new EndMarkedReader(Unicode.reader(bytes)))) {
                if (EndMarkedReader.hasOpenQuote(record)) {
                    throw new BadInputException(
                            new Position(path.toString(), (int) record.getStartingLineNumber(), 1),
                            "a quote in this row is never closed");
                }
                if (EndMarkedReader.isEnd(record) || !goOn.test(record)) {
                    return;
                }
            }
        } catch (CsvParseException e) {
            throw new BadInputException(
                    file,
                    "a quote is misplaced or never closed, or a row is past the limit of 1 MiB (" + e.getMessage()
                            + ")");
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(file, "cannot be read: " + e.getMessage());
        }
    }
}
