package io.towtank.scenarios.traces;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/**
 * Adds a last line to a CSV text. The parser takes the rest of a text for the cell of a quote that is never closed, and
 * says nothing. That cell then ends with this line.
 */
final class EndMarkedReader extends Reader {
    /** A Unicode noncharacter, which no text has. */
    private static final String MARK = "\uFDD0";

    private final Reader text;
    private final Reader lastLine = new StringReader("\n" + MARK);

    EndMarkedReader(Reader text) {
        this.text = text;
    }

    /** Whether the record is the added line, and nothing else. */
    static boolean isEnd(CsvRecord record) {
        return record.getField(0).equals(MARK);
    }

    static boolean hasOpenQuote(CsvRecord record) {
        return record.getField(record.getFieldCount() - 1).endsWith("\n" + MARK);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = text.read(buffer, offset, length);
        return count >= 0 ? count : lastLine.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
