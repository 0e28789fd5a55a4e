package io.towtank.core.text;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells a user which word was probably meant. */
public final class Words {
    private static final int MOST_LISTED = 24;
    private static final int LONGEST_COMPARED = 300;

    private Words() {}

    /** Reads {@code unknown step "aply"; did you mean "apply"?}, or lists the known words when none is near. */
    public static String unknown(String what, String word, Collection<String> known) {
        String start = "unknown " + what + " \"" + word + "\"";
        String hint = hint(word, known);
        if (!hint.isEmpty() || known.isEmpty()) {
            return start + hint;
        }
        // Of many words, those around this one in the alphabet are the likeliest to share its beginning.
        List<String> sorted = known.stream().distinct().sorted().toList();
        int before =
                (int) sorted.stream().filter(each -> each.compareTo(word) < 0).count();
        int from = Math.max(0, Math.min(before - MOST_LISTED / 2, sorted.size() - MOST_LISTED));
        int to = Math.min(sorted.size(), from + MOST_LISTED);
        return start + "; known: " + (from > 0 ? "..., " : "") + String.join(", ", sorted.subList(from, to))
                + (to < sorted.size() ? ", ..." : "");
    }

    /** Reads {@code ; did you mean "apply"?}, or is empty when no known word is near. */
    public static String hint(String word, Collection<String> known) {
        String nearest = nearest(word, known);
        return nearest == null ? "" : "; did you mean \"" + nearest + "\"?";
    }

    /** Names the first few, as in {@code a, b and 3 more}. */
    public static String listed(Collection<String> names, int most) {
        return names.stream().limit(most).collect(Collectors.joining(", "))
                + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
    }

    /** The known word that a few slips of the keyboard would turn into this one, if any. */
    public static @Nullable String nearest(String word, Collection<String> known) {
        if (word.length() > LONGEST_COMPARED) {
            return null;
        }
        String best = null;
        int least = Math.max(1, word.length() / 3) + 1;
        for (String candidate : known.stream().sorted().toList()) {
            int distance = distance(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance < least) {
                least = distance;
                best = candidate;
            }
        }
        return best;
    }

    /** Edits from one word to the other, where swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
