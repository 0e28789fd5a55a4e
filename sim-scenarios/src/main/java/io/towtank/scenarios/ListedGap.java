package io.towtank.scenarios;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.model.Position;
import io.towtank.scenarios.bearing.Bearing;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A gap as an answer lists it.
 *
 * @param object {@code NAMESPACE/KIND/NAME}, or {@code cluster}
 * @param position where it stands in the input, or empty
 * @param assume what {@code assume} takes to set it aside
 * @param bears whether it bears on the answer
 */
public record ListedGap(String code, String object, String text, String position, String assume, boolean bears) {
    public static ListedGap of(Diagnostic gap, boolean bears) {
        return new ListedGap(
                gap.code(),
                gap.objectName(),
                gap.text(),
                gap.position().map(Position::toString).orElse(""),
                gap.assumption(),
                bears);
    }

    /** The gaps of a run, for a question about the whole cluster: each bears, unless it is assumed away or is only a check's. */
    public static List<ListedGap> onEverything(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .filter(Diagnostic::isGap)
                .map(gap -> of(gap, !gap.isAssumed() && !Bearing.isNeverAsked(gap)))
                .toList();
    }

    /** Each gap once, in an order that does not depend on that of the runs. Those that bear come first. */
    public static List<ListedGap> merged(List<ListedGap> some, List<ListedGap> more) {
        return more.isEmpty()
                ? some
                : merged(Stream.concat(some.stream(), more.stream()).toList());
    }

    private static List<ListedGap> merged(Collection<ListedGap> gaps) {
        Set<List<String>> seen = new HashSet<>();
        return gaps.stream()
                .sorted(Comparator.comparing((ListedGap gap) -> !gap.bears)
                        .thenComparing(ListedGap::code)
                        .thenComparing(ListedGap::object)
                        .thenComparing(ListedGap::text))
                .filter(gap -> seen.add(gap.identity()))
                .toList();
    }

    private List<String> identity() {
        return List.of(code, object, assume.equals(code) ? text : "");
    }

    /** The line that stands for it among the warnings. */
    @Override
    public String toString() {
        return (position.isEmpty() ? "" : position + ": ") + (assume.equals(code) ? "" : object + ": ") + text;
    }
}
