package io.towtank.core.diagnostic.log;

import io.towtank.core.diagnostic.Assumption;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Key;
import io.towtank.core.model.Position;
import io.towtank.core.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The diagnostics of one run, each once. No gap is ever dropped: past a limit, one gap stands for the rest. */
public final class DiagnosticLog implements Reporter {
    private static final int MOST_OTHERS = 200;
    private static final int MOST_GAPS = 20_000;

    /** A gap is told once for each object, whatever its text; anything else once for each text. */
    private record Identity(
            String code, @Nullable Key<?> object, @Nullable Position position, String text) {}

    private record Logged(Diagnostic first, Set<Key<?>> affected) {}

    private final Supplier<Duration> clock;

    private final Map<Identity, Logged> logged = new LinkedHashMap<>();
    private final Map<Key<?>, Position> places = new HashMap<>();

    /** Most runs never ask for a place, so these are indexed only then. */
    private final List<Map.Entry<Key<?>, Supplier<Position>>> unindexed = new ArrayList<>();

    private final List<Assumption> assumptions = new ArrayList<>();
    private final List<Consumer<Diagnostic>> listeners = new ArrayList<>(0);
    private UnaryOperator<Key<?>> workloadOf = key -> key;
    private int gaps;

    public DiagnosticLog(Supplier<Duration> clock) {
        this.clock = clock;
    }

    /** Files each gap under what that function gives for its object: the workload of a pod, and else the object. */
    public void groupBy(UnaryOperator<Key<?>> workloads) {
        workloadOf = workloads;
    }

    /** Remembers where an object stands in the input. */
    public void place(Key<?> object, Supplier<Position> position) {
        unindexed.add(Map.entry(object, position));
    }

    private @Nullable Position placeOf(Key<?> object) {
        unindexed.forEach(each -> places.put(each.getKey(), each.getValue().get()));
        unindexed.clear();
        return places.get(object);
    }

    public void assume(Assumption assumption) {
        assumptions.add(assumption);
    }

    /** Shows each new diagnostic to the listener as it arises, though it may be withdrawn later. */
    public void subscribe(Consumer<Diagnostic> listener) {
        listeners.add(listener);
    }

    @Override
    public void report(Diagnostic diagnostic) {
        if (diagnostic.isGap()) {
            reportGap(diagnostic.object().map(workloadOf).map(diagnostic::about).orElse(diagnostic));
        } else if (logged.size() - gaps < MOST_OTHERS || logged.containsKey(identity(diagnostic))) {
            log(identity(diagnostic), diagnostic);
        } else {
            Diagnostic rest = Diagnostic.finding("too-many", "there were more warnings than these " + MOST_OTHERS);
            log(identity(rest), rest);
        }
    }

    private void reportGap(Diagnostic gap) {
        Identity identity = identity(gap);
        int before = logged.size();
        if (gaps >= MOST_GAPS && !logged.containsKey(identity)) {
            Diagnostic rest = new Gap(gap.code(), "").everywhere("more objects have this gap than can be listed");
            log(identity(rest), rest);
        } else {
            Logged entry = log(identity, gap);
            gap.affected().forEach(key -> entry.affected().add(workloadOf.apply(key)));
        }
        gaps += logged.size() - before;
    }

    private static Identity identity(Diagnostic diagnostic) {
        Key<?> object = diagnostic.object().orElse(null);
        return diagnostic.isGap() && object != null
                ? new Identity(diagnostic.code(), object, null, "")
                : new Identity(diagnostic.code(), object, diagnostic.position().orElse(null), diagnostic.text());
    }

    private Logged log(Identity identity, Diagnostic diagnostic) {
        Logged entry = logged.get(identity);
        if (entry == null || (entry.first().isWithdrawn() && !diagnostic.isWithdrawn())) {
            Logged added = new Logged(diagnostic.at(clock.get()), new LinkedHashSet<>());
            logged.put(identity, added);
            listeners.forEach(listener -> listener.accept(completed(added)));
            return added;
        }
        return entry;
    }

    /** Those that stand now, in the order in which they arose. */
    public List<Diagnostic> all() {
        List<Diagnostic> standing = logged.values().stream()
                .filter(entry -> !entry.first().isWithdrawn())
                .map(this::completed)
                .toList();
        return assumptions.isEmpty()
                ? standing
                : Stream.concat(standing.stream(), misspellings(standing)).toList();
    }

    /** An assumption may cover nothing in one run and something in the next, so only a near miss is a mistake. */
    private Stream<Diagnostic> misspellings(List<Diagnostic> standing) {
        List<Diagnostic> found = standing.stream().filter(Diagnostic::isGap).toList();
        Set<String> words = found.stream()
                .filter(gap -> !gap.isAssumed())
                .flatMap(gap -> Stream.of(gap.code(), gap.assumption(), gap.objectName()))
                .collect(Collectors.toSet());
        return assumptions.stream()
                .filter(each -> found.stream().noneMatch(each::covers))
                .map(Assumption::text)
                .filter(word -> Words.nearest(word, words) != null)
                .map(word -> Diagnostic.mistake("matches-nothing", "assume: " + Words.unknown("gap", word, words)));
    }

    private Diagnostic completed(Logged entry) {
        Diagnostic first = entry.first();
        Position place =
                first.position().or(() -> first.object().map(this::placeOf)).orElse(null);
        Diagnostic placed = first.at(place).affecting(entry.affected());
        return first.isGap() && assumptions.stream().anyMatch(each -> each.covers(first)) ? placed.assumed() : placed;
    }
}
