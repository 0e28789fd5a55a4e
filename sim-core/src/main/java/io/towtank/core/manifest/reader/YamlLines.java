package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.StreamReader;

/** Passes a text on to SnakeYAML, and records the indentation and template braces of recent lines for messages. */
final class YamlLines extends Reader {
    private static final int RECENT_LINES = 2048;

    private final Reader text;
    private final String origin;
    private final short[] indents = new short[RECENT_LINES];
    private final boolean[] templates = new boolean[RECENT_LINES];
    private int line;
    private int column;
    private char previous;
    private @Nullable Position unprintable;

    YamlLines(Reader text, Position start) {
        this.text = text;
        this.origin = start.file();
        this.line = start.line();
    }

    int indent(int number) {
        return isRecent(number) ? indents[number % RECENT_LINES] : 0;
    }

    /** Whether a value or a key of that line opens with two braces. */
    boolean hasTemplate(int number) {
        return isRecent(number) && templates[number % RECENT_LINES];
    }

    Position firstUnprintable() {
        return unprintable == null ? Position.of(origin) : unprintable;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int kept = offset;
        while (kept == offset) {
            // SnakeYAML needs room to complete a surrogate pair.
            int end = offset + text.read(buffer, offset, Math.max(1, length - 1));
            if (end < offset) {
                return -1;
            }
            for (int i = offset; i < end; i++) {
                // Files joined by cat leave U+FEFF at the start of a line, where no decoder removes it.
                if (buffer[i] != '\uFEFF' || column > 0) {
                    record(buffer[i]);
                    buffer[kept++] = buffer[i];
                }
            }
        }
        if (column > Limits.CHARACTERS_OF_A_YAML_LINE) {
            throw new BadInputException(
                    new Position(origin, line, 1),
                    "this line is longer than the limit of " + Limits.CHARACTERS_OF_A_YAML_LINE + " characters");
        }
        return kept - offset;
    }

    private void record(char c) {
        if (c == '\n' || c == '\r') {
            if (c == '\r' || previous != '\r') {
                line++;
                column = 0;
                indents[line % RECENT_LINES] = 0;
                templates[line % RECENT_LINES] = false;
            }
        } else {
            if (c == ' ' && indents[line % RECENT_LINES] == column) {
                indents[line % RECENT_LINES]++;
            } else if (c == '{' && previous == '{') {
                templates[line % RECENT_LINES] = true;
            } else if ((c < ' ' || c > '~')
                    && unprintable == null
                    && !Character.isSurrogate(c)
                    && !StreamReader.isPrintable(c)) {
                unprintable = new Position(origin, line, column + 1);
            }
            column++;
        }
        previous = c;
    }

    private boolean isRecent(int number) {
        return number > 0 && number <= line && number > line - RECENT_LINES;
    }

    @Override
    public void close() {
        // The caller owns the text.
    }
}
