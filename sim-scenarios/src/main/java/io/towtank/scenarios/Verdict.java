package io.towtank.scenarios;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Position;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.script.Excess;
import io.towtank.scenarios.script.Monitor;
import io.towtank.scenarios.script.PlacedCheck;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** How one expectation or invariant fared. */
public final class Verdict {
    /** Whether a check held. */
    public enum Status {
        /** It held whenever it was asked. */
        HELD,
        /** It did not hold at some moment at which it had to. */
        FAILED,
        /** Its moment never came. */
        NOT_ASKED
    }

    private final Status status;
    private final Position position;
    private final String occasion;
    private final String expected;
    private final boolean upperBound;
    private final Monitor.Finding finding;
    private final List<Diagnostic> gaps;
    private final Excess excess;

    Verdict(Monitor monitor, Bearing bearing) {
        PlacedCheck placed = monitor.placed();
        Monitor.Finding seen = monitor.finding();
        this.status = seen == null ? Status.NOT_ASKED : seen.held() ? Status.HELD : Status.FAILED;
        this.position = placed.position();
        this.occasion = placed.occasion();
        this.expected = placed.check().expected();
        this.excess = monitor.excess();
        this.upperBound = placed.check().isUpperBound();
        this.finding = seen == null ? Monitor.Finding.NONE : seen;
        PlacedCheck missed = monitor.missedWhen();
        if (seen != null) {
            this.gaps = bearing.on(placed.topic(), monitor.unserved());
        } else {
            this.gaps = missed == null ? List.of() : bearing.onUnasked(position, missed.topic());
        }
    }

    /** The gaps that bear on it. With any, its {@link #status()} is that of the model, and may not be the real one. */
    public List<Diagnostic> gaps() {
        return gaps;
    }

    public Conclusion conclusion() {
        return !gaps.isEmpty()
                ? Conclusion.INCONCLUSIVE
                : switch (status) {
                    case HELD -> Conclusion.PASSED;
                    case FAILED -> Conclusion.FAILED;
                    case NOT_ASKED -> Conclusion.UNCHECKED;
                };
    }

    /** Whether it held, failed or was never asked. */
    public Status status() {
        return status;
    }

    /** False too for a check that was never asked. */
    public boolean failed() {
        return status == Status.FAILED;
    }

    /** Where the check stands in its file. */
    public Position position() {
        return position;
    }

    /** When it must hold: {@code at 10m}, {@code always}, {@code from 1m}. */
    public String occasion() {
        return occasion;
    }

    /** What must hold, as in {@code at least 2 pods (app=web, ready)}. */
    public String expected() {
        return expected;
    }

    /** Whether only an excess can fail the check, as with {@code at most 2 pods}. */
    public boolean isUpperBound() {
        return upperBound;
    }

    /** The check in words, the same for every seed: {@code at 10m: 5 pods (app=web)}. */
    public String title() {
        return occasion + ": " + expected;
    }

    /** When it was decided, since time 0: for an invariant, when it first broke. Zero if it was never asked. */
    public Duration at() {
        return finding.at();
    }

    /** How far it was from holding, around the last step that waited for rest. */
    public Excess excess() {
        return excess;
    }

    /** What was there then, in words. */
    public String found() {
        return finding.found();
    }

    /** Of a failure: the objects that show it as they were then, the most telling first, at most 15. */
    public List<ApiObject> witnesses() {
        return finding.witnesses();
    }

    /** Of a failure: the latest events that led there, oldest first, at most 10. */
    public List<Event> events() {
        return finding.events();
    }

    /** The id of the journal entry that last changed what was found, and so broke an invariant; or 0. */
    public long entry() {
        return finding.entry();
    }

    /** One line, with the place, what was expected, what was found when, and any gaps that bear on it. */
    @Override
    public String toString() {
        String when = Durations.format(Duration.ofMillis(at().toMillis()).toNanos());
        return position + ": " + occasion + ": expected " + expected
                + (status == Status.NOT_ASKED ? ", but the moment never came" : ", found " + found() + " at " + when)
                + doubt();
    }

    private String doubt() {
        return gaps.isEmpty()
                ? ""
                : gaps.stream()
                        .map(Diagnostic::code)
                        .distinct()
                        .collect(Collectors.joining(", ", "; inconclusive because of a gap (", ")"));
    }
}
