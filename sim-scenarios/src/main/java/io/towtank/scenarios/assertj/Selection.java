package io.towtank.scenarios.assertj;

import java.util.List;
import java.util.function.Predicate;

/**
 * What an assertion is about.
 *
 * @param selector the label selector that picked the candidates, or empty
 * @param words the filters so far, as in {@code app=web, ready}
 * @param candidates what there was before any narrowing
 */
record Selection<T>(String noun, String selector, String words, List<T> candidates, List<T> matching) {
    static <T> Selection<T> of(String noun, String words, List<T> candidates) {
        return new Selection<>(noun, "", words, candidates, candidates);
    }

    static <T> Selection<T> bySelector(String noun, String selector, List<T> candidates) {
        return new Selection<>(noun, selector, selector, candidates, candidates);
    }

    Selection<T> narrowed(String more, Predicate<T> test) {
        return new Selection<>(
                noun,
                selector,
                words.isEmpty() ? more : words + ", " + more,
                candidates,
                matching.stream().filter(test).toList());
    }

    String describe(boolean plural) {
        return noun + (plural ? "s" : "") + (words.isEmpty() ? "" : " (" + words + ")");
    }
}
