package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Position;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a document's keys and list elements. Each is packed as four varints: its depth, its key's hash or
 * its index, and its line and column relative to the previous one. Documents with the same layout share the bytes.
 */
public final class PositionIndex implements Document.Locator {
    /** The last step of a path that leads to the text of a literal block scalar, and not to its key. */
    public static final String BLOCK_TEXT = "|";

    private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
    private static final int HASH_MASK = (1 << 21) - 1;
    private static final int CACHED_ABOVE_LENGTH = 4096;
    private static final int MOST_MARKS_TO_SCAN = 1024;

    private final String file;
    private final int line;
    private final int column;
    private final String marks;

    // This is cached only for a long document. Threads that race make equal arrays.
    private volatile Mark @Nullable [] unpacked;

    /** A key or an element. {@code end} is the index of the first mark after its descendants. Only one with very many has {@code children}, by their hash. */
    private record Mark(
            int hash,
            int line,
            int column,
            int end,
            @Nullable Map<Integer, Integer> children) {}

    private PositionIndex(Position start, String marks) {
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
            unpacked = marks.length() > CACHED_ABOVE_LENGTH ? all : null;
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

    /** A step is a key, {@code [index]} or {@code [key]}. */
    private static int hashOf(String step) {
        boolean bracketed = step.startsWith("[") && step.endsWith("]");
        String inner = bracketed ? step.substring(1, step.length() - 1) : step;
        return (bracketed && INDEX.matcher(inner).matches() ? Integer.parseInt(inner) : inner.hashCode()) & HASH_MASK;
    }

    /** The index of the last child with that hash, since the last of duplicate keys wins; 0 if there is none. */
    private static int child(Mark[] all, int parent, int hash) {
        Map<Integer, Integer> children = all[parent].children();
        if (children != null) {
            return children.getOrDefault(hash, 0);
        }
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
        all[0] = new Mark(0, line, column, all.length, null);
        for (int i = 1; i < all.length; i++) {
            int down = numbers[4 * i - 2];
            int across = numbers[4 * i - 1] + (down == 0 ? all[i - 1].column() : 0);
            int end = i + 1;
            while (end < all.length && numbers[4 * end - 4] > numbers[4 * i - 4]) {
                end++;
            }
            all[i] = new Mark(numbers[4 * i - 3], all[i - 1].line() + down, across, end, null);
        }
        for (int i = 0; i < all.length; i++) {
            Mark mark = all[i];
            if (mark.end() - i > MOST_MARKS_TO_SCAN) {
                Map<Integer, Integer> children = new HashMap<>();
                for (int child = i + 1; child < mark.end(); child = all[child].end()) {
                    children.put(all[child].hash(), child);
                }
                all[i] = new Mark(mark.hash(), mark.line(), mark.column(), mark.end(), children);
            }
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

        /** Records that the current token is the key with that hash code, or the element with that index. */
        void mark(int depth, int hash, Tokens tokens) {
            mark(depth, hash, tokens.line(), tokens.column());
        }

        void mark(int depth, int hash, int newLine, int newColumn) {
            append(depth);
            append(hash & HASH_MASK);
            append(newLine - line);
            append(newLine == line ? newColumn - column : newColumn);
            line = newLine;
            column = newColumn;
        }

        PositionIndex build(Interner interner) {
            return new PositionIndex(start, interner.intern(marks.toString()));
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
