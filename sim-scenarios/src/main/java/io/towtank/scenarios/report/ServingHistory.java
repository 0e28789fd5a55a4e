package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How many pods each workload and Service wanted and had serving through time, and what took each away. */
final class ServingHistory {
    private static final int POINTS = 512;
    private static final int MOST_LOSSES = 50;

    static final class Lane {
        final TimeSeries wanted = new TimeSeries();
        final TimeSeries serving = new TimeSeries();

        /** The entries that left it short while it was at full strength, or that took its last pod. */
        final List<Entry> losses = new ArrayList<>();
    }

    private final Simulation simulation;
    private final Map<Key<?>, Lane> lanes = new HashMap<>();

    /** An account changes before the journal tells why. */
    private final List<Lane> awaitingCause = new ArrayList<>();

    ServingHistory(Simulation simulation) {
        this.simulation = simulation;
        simulation.availability().accounts().forEach(this::update);
        simulation.availability().subscribe(this::update);
        simulation.journal().subscribe(entry -> {
            awaitingCause.forEach(lane -> lane.losses.add(entry));
            awaitingCause.clear();
        });
    }

    private void update(Account account) {
        if (account.key().kind().equals(Kind.POD)) {
            return;
        }
        Lane lane = lanes.computeIfAbsent(account.key(), absent -> new Lane());
        long before = lane.serving.last();
        if (account.serving() < Math.min(before, account.wanted())
                && (before >= lane.wanted.last() || account.serving() == 0)
                && lane.losses.size() < MOST_LOSSES) {
            awaitingCause.add(lane);
        }
        long now = simulation.elapsed().toNanos();
        lane.wanted.put(now, account.wanted(), POINTS);
        lane.serving.put(now, account.serving(), POINTS);
    }

    /** Those that were short of pods, end so, or left load unserved, the longest downtime first. */
    List<Account> troubled() {
        return simulation.availability().accounts().stream()
                .filter(account -> lanes.containsKey(account.key()) && isTroubled(account))
                .sorted(Comparator.comparing((Account account) -> account.wanted() > 0 && account.serving() == 0)
                        .thenComparing(Account::downtime)
                        .thenComparing(Account::shortTime)
                        .reversed())
                .toList();
    }

    /** A bare pod has no lane of its own, as it shows on its node. */
    long troubledBarePods() {
        return simulation.availability().accounts().stream()
                .filter(account -> account.key().kind().equals(Kind.POD) && isTroubled(account))
                .count();
    }

    private static boolean isTroubled(Account account) {
        return !account.shortTime().isZero() || !AvailabilityText.facts(account).isEmpty();
    }

    Lane laneOf(Account account) {
        return Objects.requireNonNull(lanes.get(account.key()));
    }
}
