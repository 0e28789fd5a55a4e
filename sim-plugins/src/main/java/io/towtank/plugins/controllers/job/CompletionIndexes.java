package io.towtank.plugins.controllers.job;

import java.util.BitSet;
import java.util.StringJoiner;

/** Sets of completion indexes in the API's notation, such as {@code 1,3-5}. */
final class CompletionIndexes {
    private CompletionIndexes() {}

    /** Leaves out what is not below the number of completions, or is no index at all. */
    static BitSet parse(String text, int completions) {
        BitSet indexes = new BitSet();
        for (String interval : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            int dash = interval.indexOf('-');
            int first = index(dash < 0 ? interval : interval.substring(0, dash));
            int last = Math.min(completions - 1, index(interval.substring(dash + 1)));
            if (first >= 0 && first <= last) {
                indexes.set(first, last + 1);
            }
        }
        return indexes;
    }

    private static int index(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException notANumber) {
            return -1;
        }
    }

    static String format(BitSet indexes) {
        StringJoiner text = new StringJoiner(",");
        int first = indexes.nextSetBit(0);
        while (first >= 0) {
            int last = indexes.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + (last == first + 1 ? "," : "-") + last);
            first = indexes.nextSetBit(last + 1);
        }
        return text.toString();
    }
}
