package io.towtank.scenarios;

import io.towtank.core.internal.model.Durations;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Position;
import io.towtank.scenarios.internal.Claim;
import io.towtank.scenarios.internal.Monitor;
import java.time.Duration;
import java.util.List;

/**
 * How one expectation or invariant fared.
 *
 * @param position where it stands
 * @param occasion when it must hold: {@code at 10m}, {@code always}, {@code from 1m}
 * @param expected what must hold, as in {@code at least 2 pods (app=web, ready)}
 * @param at when it was decided: for an invariant, when it first broke
 * @param found what was there then
 * @param witnesses of a failure: the objects that show it as they were then, the most telling first, at most 15
 * @param events of a failure: the latest that led there, oldest first, at most 10
 * @param entry the id of the journal entry that last changed what was found, and so broke an invariant; or 0
 */
public record Verdict(
        Status status,
        Position position,
        String occasion,
        String expected,
        Duration at,
        String found,
        List<ApiObject> witnesses,
        List<Event> events,
        long entry) {

    /** Whether a check held. */
    public enum Status {
        HELD,
        FAILED,
        /** Its moment never came. */
        NOT_ASKED
    }

    static Verdict of(Monitor monitor) {
        Claim claim = monitor.claim();
        Monitor.Finding finding = monitor.finding();
        Status status = finding == null ? Status.NOT_ASKED : finding.held() ? Status.HELD : Status.FAILED;
        Monitor.Finding seen = finding == null ? Monitor.Finding.NONE : finding;
        return new Verdict(
                status,
                claim.position(),
                claim.occasion(),
                claim.check().expected(),
                seen.at(),
                seen.found(),
                seen.witnesses(),
                seen.events(),
                seen.entry());
    }

    public boolean failed() {
        return status == Status.FAILED;
    }

    /** The check in words, the same for every seed: {@code at 10m: 5 pods (app=web)}. */
    public String title() {
        return occasion + ": " + expected;
    }

    /** One line, with the place, what was expected, and what was found when. */
    @Override
    public String toString() {
        String when = Durations.format(Duration.ofMillis(at.toMillis()).toNanos());
        return position + ": " + occasion + ": expected " + expected
                + (status == Status.NOT_ASKED ? ", but the moment never came" : ", found " + found + " at " + when);
    }
}
