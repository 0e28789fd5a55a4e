package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.StreamReader;

/** Passes a text on to SnakeYAML, and notes of its latest lines what the parser's events do not tell. */
final class YamlLines extends Reader {
    private static final int REMEMBERED = 2048;

    private final Reader text;
    private final String origin;
    private final short[] indents = new short[REMEMBERED];
    private final boolean[] templates = new boolean[REMEMBERED];
    private int line = 1;
    private int column;
    private char previous;
    private @Nullable Position unprintable;

    YamlLines(Reader text, String origin) {
        this.text = text;
        this.origin = origin;
    }

    int indent(int number) {
        return isRemembered(number) ? indents[number % REMEMBERED] : 0;
    }

    /** Whether a value or a key of that line opens with two braces. */
    boolean hasTemplate(int number) {
        return isRemembered(number) && templates[number % REMEMBERED];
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
                char c = buffer[i];
                // Files that were joined keep their byte-order marks.
                if (c != '\uFEFF' || column > 0) {
                    note(c);
                    buffer[kept++] = c;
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

    private void note(char c) {
        if (c == '\n' || c == '\r') {
            if (c == '\r' || previous != '\r') {
                line++;
                column = 0;
                indents[line % REMEMBERED] = 0;
                templates[line % REMEMBERED] = false;
            }
        } else {
            if (c == ' ' && indents[line % REMEMBERED] == column) {
                indents[line % REMEMBERED]++;
            } else if (c == '{' && previous == '{') {
                templates[line % REMEMBERED] = true;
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

    private boolean isRemembered(int number) {
        return number > 0 && number <= line && number > line - REMEMBERED;
    }

    @Override
    public void close() {
        // The text belongs to the caller.
    }
}
