package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The characters of a file, within the limits. Its start can be read twice, as JSON and then as YAML. */
final class Text extends Reader {
    private static final int HEAD = 512;
    private static final int MOST_REREAD = 8 << 20;

    private final Reader source;
    private final String origin;
    private final String head;
    /** All that has been read, in pieces, until that is too much to keep. */
    private @Nullable List<CharBuffer> kept;

    private int nextPiece;
    private long total;
    private long objectStart;
    private Position object;

    Text(Reader source, String origin) throws IOException {
        this.source = source;
        this.origin = origin;
        this.object = Position.of(origin);
        char[] buffer = new char[HEAD];
        int length = 0;
        for (int count = 0; count >= 0 && length < HEAD; count = source.read(buffer, length, HEAD - length)) {
            length += count;
        }
        int mark = length > 0 && buffer[0] == '\uFEFF' ? 1 : 0;
        this.head = new String(buffer, mark, length - mark);
        this.kept = new ArrayList<>(
                List.of(CharBuffer.wrap(buffer, mark, length - mark).slice()));
    }

    static BadInputException tooLarge(String origin) {
        return new BadInputException(
                Position.of(origin), "this file is larger than the limit of " + (Limits.FILE_BYTES >> 30) + " GiB");
    }

    /** The first few lines, without a byte-order mark. */
    String head() {
        return head;
    }

    /** Goes back to the start, unless too much has been read. */
    boolean rewind() {
        if (kept == null) {
            return false;
        }
        kept.forEach(CharBuffer::rewind);
        nextPiece = 0;
        return true;
    }

    void startObject(Position position) {
        object = position;
        objectStart = total;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        for (; kept != null && nextPiece < kept.size(); nextPiece++) {
            CharBuffer piece = kept.get(nextPiece);
            if (piece.hasRemaining()) {
                int count = Math.min(length, piece.remaining());
                piece.get(buffer, offset, count);
                return count;
            }
        }
        int count = source.read(buffer, offset, length);
        if (count > 0) {
            total += count;
            if (total > MOST_REREAD) {
                kept = null;
            } else if (kept != null) {
                kept.add(CharBuffer.wrap(Arrays.copyOfRange(buffer, offset, offset + count)));
                nextPiece++;
            }
        }
        if (total > Limits.FILE_BYTES) {
            throw tooLarge(origin);
        }
        if (total - objectStart > Limits.CHARACTERS_OF_AN_OBJECT) {
            throw new BadInputException(
                    object,
                    "this object is larger than the limit of " + (Limits.CHARACTERS_OF_AN_OBJECT >> 20) + " MiB");
        }
        return count;
    }

    @Override
    public void close() {
        // The source belongs to the caller.
    }
}
