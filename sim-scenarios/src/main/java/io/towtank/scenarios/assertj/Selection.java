package io.towtank.scenarios.assertj;

import java.util.List;
import java.util.function.Predicate;

/**
 * What an assertion is about.
 *
 * @param words the filters so far, as in {@code app=web, ready}
 * @param candidates what there was before any narrowing
 */
record Selection<T>(String noun, String words, List<T> candidates, List<T> matching) {
    static <T> Selection<T> of(String noun, String words, List<T> candidates) {
        return new Selection<>(noun, words, candidates, candidates);
    }

    Selection<T> narrowed(String more, Predicate<T> test) {
        return new Selection<>(
                noun,
                words.isEmpty() ? more : words + ", " + more,
                candidates,
                matching.stream().filter(test).toList());
    }

    String describe(boolean plural) {
        return noun + (plural ? "s" : "") + (words.isEmpty() ? "" : " (" + words + ")");
    }
}
