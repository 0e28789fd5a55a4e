package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Position;
import org.jspecify.annotations.Nullable;

/**
 * The places of a document's keys and list elements, in a few bytes each: its depth, a hash of the key or else the
 * index, and how far it lies from the one before. Documents that are laid out alike share the bytes.
 */
final class Trail implements Document.Locator {
    private static final int HASH_MASK = (1 << 21) - 1;
    private static final int LENGTH_WORTH_KEEPING = 16_384;

    private final String file;
    private final int line;
    private final int column;
    private final String marks;

    // Kept only for a long document. Threads that race make equal arrays.
    private volatile Mark @Nullable [] unpacked;

    /** With the index of the first mark that is not inside it. */
    private record Mark(int hash, int line, int column, int end) {}

    private Trail(Position start, String marks) {
        this.file = start.file();
        this.line = start.line();
        this.column = start.column();
        this.marks = marks;
    }

    @Override
    public Position locate(String path) {
        if (path.isEmpty()) {
            return new Position(file, line, column);
        }
        Mark[] all = unpacked;
        if (all == null) {
            all = unpack();
            unpacked = marks.length() > LENGTH_WORTH_KEEPING ? all : null;
        }
        int found = 0;
        int from = 0;
        // A key may hold dots, so the longest step that exists is taken.
        for (int to = path.length(); to > from; to--) {
            if (to == path.length() || path.charAt(to) == '.' || path.charAt(to) == '[') {
                int child = child(all, found, hashOf(path.substring(from, to)));
                if (child > 0) {
                    found = child;
                    from = to < path.length() && path.charAt(to) == '.' ? to + 1 : to;
                    to = path.length() + 1;
                }
            }
        }
        return new Position(file, all[found].line(), all[found].column());
    }

    /** Of a key, or of {@code [index]} or {@code [key]}. */
    private static int hashOf(String step) {
        boolean bracketed = step.startsWith("[") && step.endsWith("]");
        String inner = bracketed ? step.substring(1, step.length() - 1) : step;
        return (bracketed && inner.matches("\\d{1,9}") ? Integer.parseInt(inner) : inner.hashCode()) & HASH_MASK;
    }

    /** The last such child, since a key that comes again wins; or 0. */
    private static int child(Mark[] all, int parent, int hash) {
        int found = 0;
        for (int i = parent + 1; i < all[parent].end(); i = all[i].end()) {
            found = all[i].hash() == hash ? i : found;
        }
        return found;
    }

    private Mark[] unpack() {
        int[] numbers = new int[marks.length()];
        int count = 0;
        int shift = 0;
        for (int i = 0; i < marks.length(); i++) {
            numbers[count] |= (marks.charAt(i) & 127) << shift;
            shift = marks.charAt(i) > 127 ? shift + 7 : 0;
            count += shift == 0 ? 1 : 0;
        }
        Mark[] all = new Mark[count / 4 + 1];
        all[0] = new Mark(0, line, column, all.length);
        for (int i = 1; i < all.length; i++) {
            int down = numbers[4 * i - 2];
            int across = numbers[4 * i - 1] + (down == 0 ? all[i - 1].column() : 0);
            int end = i + 1;
            while (end < all.length && numbers[4 * end - 4] > numbers[4 * i - 4]) {
                end++;
            }
            all[i] = new Mark(numbers[4 * i - 3], all[i - 1].line() + down, across, end);
        }
        return all;
    }

    /** Collects the marks in the order of the text. */
    static final class Writer {
        private final Position start;
        private final StringBuilder marks = new StringBuilder(128);
        private int line;
        private int column;

        Writer(Position start) {
            this.start = start;
            this.line = start.line();
            this.column = start.column();
        }

        /** Notes that the current token is the key with that hash code, or the element with that index. */
        void mark(int depth, int hash, Tokens tokens) {
            int newLine = tokens.line();
            int newColumn = tokens.column();
            append(depth);
            append(hash & HASH_MASK);
            append(newLine - line);
            append(newLine == line ? newColumn - column : newColumn);
            line = newLine;
            column = newColumn;
        }

        Trail build(Interner interner) {
            return new Trail(start, interner.intern(marks.toString()));
        }

        private void append(int number) {
            int rest = number;
            for (; (rest & ~127) != 0; rest >>>= 7) {
                marks.append((char) ((rest & 127) | 128));
            }
            marks.append((char) rest);
        }
    }
}
