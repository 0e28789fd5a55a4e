package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a text at its {@code ---} lines, as kubectl does. As a {@link Reader} it ends with the current section. */
final class Sections extends Reader {
    private static final int LOOKAHEAD = 32 << 10;
    private static final Pattern SEPARATOR = Pattern.compile("---(?:[ \\t]++(?:#[^\\r\\n]*+)?)?\\r?(?:\\n|\\z)");

    private final Reader source;
    private final String origin;
    private final char[] buffer = new char[2 * LOOKAHEAD];
    private final Matcher separator = SEPARATOR.matcher(CharBuffer.wrap(buffer));

    // The buffer is consumed up to `position`, known to be in this section up to `scanned`, and valid up to `filled`.
    private int position;
    private int scanned;
    private int filled;
    private int scannedLine = 1;
    private boolean atLineStart = true;
    private boolean atSeparator;
    private boolean afterDirective;
    private boolean exhausted;

    private int firstLine = 1;
    private long total;
    private long objectStart;
    private Position object;

    Sections(Reader source, String origin) throws IOException {
        this.source = source;
        this.origin = origin;
        this.object = Position.of(origin);
        scan();
    }

    static BadInputException tooLarge(String origin) {
        return new BadInputException(
                Position.of(origin), "this file is larger than the limit of " + (Limits.FILE_BYTES >> 30) + " GiB");
    }

    boolean isEmpty() {
        return filled == 0 && total == 0;
    }

    Position start() {
        return new Position(origin, firstLine, 1);
    }

    /** The start of the section, before any of it is read: all of it, or at least 32 KiB. */
    CharSequence head() {
        return CharBuffer.wrap(buffer, position, scanned - position);
    }

    /** Moves on from a section that has been read to its end. Returns false after the last one. */
    boolean next() throws IOException {
        if (!atSeparator) {
            return false;
        }
        atSeparator = false;
        consume(separator.end() - position);
        scanned = position;
        firstLine = ++scannedLine;
        scan();
        return true;
    }

    /** Starts counting towards the limit on an object's size. */
    void startObject(Position start) {
        object = start;
        objectStart = total;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (position == scanned && !atSeparator) {
            scan();
        }
        int count = Math.min(length, scanned - position);
        System.arraycopy(buffer, position, target, offset, count);
        consume(count);
        return position == scanned && count == 0 ? -1 : count;
    }

    private void scan() throws IOException {
        if (!exhausted && filled - position < LOOKAHEAD + LOOKAHEAD / 2) {
            refill();
        }
        // The margin keeps a separator from being cut in two by the end of the buffer.
        int end = exhausted ? filled : filled - LOOKAHEAD / 2;
        while (scanned < end) {
            if (atLineStart && buffer[scanned] == '%') {
                afterDirective = true;
            } else if (atLineStart && buffer[scanned] == '-' && isSeparator()) {
                // A directive, such as %YAML, belongs to the document after the separator.
                atSeparator = !afterDirective;
                afterDirective = false;
                if (atSeparator) {
                    return;
                }
            }
            scanned = nextLine(end);
            atLineStart = buffer[scanned - 1] == '\n';
            scannedLine += atLineStart ? 1 : 0;
        }
    }

    private int nextLine(int end) {
        for (int i = scanned; i < end; i++) {
            if (buffer[i] == '\n') {
                return i + 1;
            }
        }
        return end;
    }

    private boolean isSeparator() {
        return separator.region(scanned, filled).lookingAt() && (exhausted || !separator.hitEnd());
    }

    private void refill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, filled - position);
        filled -= position;
        scanned -= position;
        position = 0;
        while (!exhausted && filled < buffer.length) {
            int count = source.read(buffer, filled, buffer.length - filled);
            exhausted = count < 0;
            filled += Math.max(0, count);
        }
    }

    private void consume(int characters) {
        position += characters;
        total += characters;
        if (total > Limits.FILE_BYTES) {
            throw tooLarge(origin);
        }
        if (total - objectStart > Limits.CHARACTERS_OF_AN_OBJECT) {
            throw new BadInputException(
                    object,
                    "this object is larger than the limit of " + (Limits.CHARACTERS_OF_AN_OBJECT >> 20) + " MiB");
        }
    }

    @Override
    public void close() {
        // The caller owns the source.
    }
}
