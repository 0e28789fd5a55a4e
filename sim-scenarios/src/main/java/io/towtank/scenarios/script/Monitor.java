package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.checks.Feed;
import io.towtank.scenarios.checks.Probe;
import io.towtank.scenarios.targets.Roster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one check through one run. */
public final class Monitor {
    private static final int MOST_WITNESSES = 15;
    private static final int MOST_EVENTS = 10;

    /** What was seen when a check was decided. Only a failure has witnesses and events. */
    public record Finding(
            boolean held, Duration at, String found, List<ApiObject> witnesses, List<Event> events, long entry) {
        public static final Finding NONE = new Finding(true, Duration.ZERO, "", List.of(), List.of(), 0);
    }

    private final PlacedCheck placed;
    private final Simulation simulation;
    private final Probe probe;
    private long lastChange;
    private @Nullable Entry lastEntry;
    private boolean awaited;
    private @Nullable Runnable onTurn;
    private @Nullable Finding finding;
    private List<Key<?>> unserved = List.of();
    private @Nullable PlacedCheck missedWhen;
    private boolean invariant;
    private boolean measuring;
    private long excessBefore;
    private long worstExcess;

    Monitor(PlacedCheck placed, Roster roster, Feed feed) {
        this.placed = placed;
        this.simulation = roster.simulation();
        this.probe = placed.check().probe(roster, feed.subscribe(this::observe));
    }

    public PlacedCheck placed() {
        return placed;
    }

    /** The finding; or, for an invariant that is being asked, what is seen now; or else {@code null}. */
    public @Nullable Finding finding() {
        return finding == null && onTurn != null ? look() : finding;
    }

    private void observe(Entry entry) {
        if (probe.observe(entry)) {
            lastChange = entry.id();
            lastEntry = entry;
            if (measuring) {
                worstExcess = Math.max(worstExcess, probe.excess());
            }
            turnIfDue();
        }
    }

    /** Runs the action once, at the first moment from now on that the check holds, or that it does not. */
    void await(boolean holding, Runnable action) {
        probe.startAsking();
        awaited = holding;
        invariant = !holding;
        onTurn = action;
        turnIfDue();
    }

    private void turnIfDue() {
        Runnable action = onTurn;
        if (action != null && probe.holds() == awaited && (awaited || !probe.isWarmingUp())) {
            onTurn = null;
            action.run();
        }
    }

    /** The id of the entry that last changed what the check finds, or 0. */
    long lastChange() {
        return lastChange;
    }

    void decide() {
        finding = look();
        if (!invariant) {
            unserved = probe.holds() ? probe.unserved() : List.of();
            worstExcess = probe.excess();
            excessBefore = measuring ? excessBefore : worstExcess;
            measuring = false;
        }
    }

    /** Begins to measure anew. An invariant is measured even after it has broken. */
    void startMeasuring() {
        if (invariant || finding == null) {
            measuring = true;
            excessBefore = probe.excess();
            worstExcess = excessBefore;
        }
    }

    public Excess excess() {
        return new Excess(excessBefore, worstExcess);
    }

    private Finding look() {
        if (probe.holds()) {
            return new Finding(true, simulation.elapsed(), probe.found(), List.of(), List.of(), lastChange);
        }
        List<? extends ApiObject> all = probe.witnesses();
        List<ApiObject> witnesses = List.copyOf(all.subList(0, Math.min(all.size(), MOST_WITNESSES)));
        return new Finding(false, simulation.elapsed(), probe.found(), witnesses, eventsAbout(witnesses), lastChange);
    }

    /** The latest events about the witnesses, and those among the causes of the last change. */
    private List<Event> eventsAbout(List<ApiObject> witnesses) {
        Set<Key<?>> keys = new HashSet<>();
        witnesses.forEach(witness -> keys.add(witness.key()));
        Entry link = lastEntry;
        for (int depth = 0; link != null && depth < 2 * MOST_EVENTS; depth++) {
            keys.add(link.about());
            link = simulation.journal().entry(link.cause());
        }
        List<Event> events = simulation.events();
        Deque<Event> latest = new ArrayDeque<>();
        for (int i = events.size() - 1; i >= 0 && latest.size() < MOST_EVENTS; i--) {
            if (keys.contains(events.get(i).about()) || probe.isExplainedBy(events.get(i))) {
                latest.addFirst(events.get(i));
            }
        }
        return List.copyOf(latest);
    }

    boolean isStillCounting() {
        return finding == null && probe.holds() && probe.isCounting();
    }

    /** As {@link Probe#unserved()}, when the check was judged to hold. */
    public List<Key<?>> unserved() {
        return unserved;
    }

    void reportUnserved() {
        if (finding == null && onTurn != null && probe.holds()) {
            unserved = probe.unserved();
        }
        unserved.forEach(
                service -> simulation
                        .world()
                        .report(
                                Bearing.NEVER_SERVED.about(
                                        service,
                                        "no pod has ever served it, so it was never down; its selector is wrong, or its pods are not in the input")));
    }

    /** The {@code when} of this expectation, if the run came to its end without it. */
    public @Nullable PlacedCheck missedWhen() {
        return missedWhen;
    }

    void reportNeverAsked(PlacedCheck when) {
        missedWhen = when;
        simulation
                .world()
                .report(Bearing.NEVER_ASKED
                        .everywhere("this check was never made, as its when never came: it waited for "
                                + when.check().expected())
                        .at(placed.position())
                        .unless(() -> finding != null));
    }

    void warnOfDoubt() {
        probe.doubt()
                .ifPresent(doubt -> simulation
                        .world()
                        .report(Diagnostic.mistake("matches-nothing", doubt).at(placed.position())));
    }
}
