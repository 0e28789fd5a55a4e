package io.towtank.scenarios.assertj;

import io.towtank.core.model.Key;
import java.util.List;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on how many pods, nodes or events there were at the moment of selecting them. A method that is named for a
 * property, such as {@code ready()}, narrows the selection; one that starts with {@code has}, {@code is} or {@code are}
 * asserts.
 *
 * @param <S> the subclass
 * @param <T> what is selected
 */
public abstract sealed class SelectionAssert<S extends SelectionAssert<S, T>, T> extends AbstractAssert<S, List<T>>
        permits PodsAssert, NodesAssert, EventsAssert {
    final FailureMessages messages;
    final Selection<T> selection;

    SelectionAssert(FailureMessages messages, Selection<T> selection, Class<?> self) {
        super(selection.matching(), self);
        this.messages = messages;
        this.selection = selection;
    }

    abstract S with(Selection<T> narrower);

    abstract String evidence(List<T> shown);

    public S hasSize(int size) {
        return expect(actual.size() == size, "", size);
    }

    public S hasSizeGreaterThanOrEqualTo(int least) {
        return expect(actual.size() >= least, "at least ", least);
    }

    public S hasSizeLessThanOrEqualTo(int most) {
        return expect(actual.size() <= most, "at most ", most);
    }

    /** Both bounds are included. */
    public S hasSizeBetween(int least, int most) {
        return expect(actual.size() >= least && actual.size() <= most, least + " to ", most);
    }

    public S isEmpty() {
        return hasSize(0);
    }

    public S isNotEmpty() {
        return hasSizeGreaterThanOrEqualTo(1);
    }

    S narrowed(String words, Predicate<T> test) {
        S narrower = with(selection.narrowed(words, test));
        narrower.info.description(info.description());
        return narrower;
    }

    /** A name without a namespace stands for that name in any namespace. */
    static boolean isNamed(Key<?> key, String name) {
        return name.contains("/")
                ? key.equals(key.kind().parseKey(name))
                : key.name().equals(name);
    }

    /** An empty selection fails, as a misspelt selector would otherwise pass unseen. */
    S all(String words, Predicate<T> test) {
        List<T> others = actual.stream().filter(test.negate()).toList();
        if (actual.isEmpty() || !others.isEmpty()) {
            String found = actual.isEmpty() ? "none" : others.size() + " of " + actual.size() + " otherwise";
            throw messages.failure(
                    info, "the " + selection.describe(true) + " to be " + words, found, () -> evidence(others));
        }
        return myself;
    }

    private S expect(boolean holds, String bound, int size) {
        if (!holds) {
            // With too many, show the matches. With too few, show the candidates that did not match.
            List<T> shown = actual.size() > size ? actual : selection.candidates();
            throw messages.failure(
                    info,
                    bound + size + " " + selection.describe(size != 1),
                    "" + actual.size(),
                    () -> evidence(shown));
        }
        if (selection.candidates().isEmpty() && !selection.words().equals(selection.selector())) {
            messages.warnIfNeverMatched(selection.noun(), selection.selector());
        }
        return myself;
    }
}
