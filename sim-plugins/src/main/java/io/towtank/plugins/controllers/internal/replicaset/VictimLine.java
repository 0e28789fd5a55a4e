package io.towtank.plugins.controllers.internal.replicaset;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.internal.workload.Victim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Victims in a ReplicaSet's order, in which ages compare by their order of magnitude and then UIDs decide.
 *
 * <p>That order is not transitive, upstream either: restarts and creation count only between pods that became Ready in
 * the same second. So those form a cohort, and only the first of each cohort is held against the others. Whenever one pod
 * precedes all the rest, it is the one that this finds.
 */
final class VictimLine {
    private static final Comparator<Place> BY_UID = Comparator.<Place, String>comparing(
                    place -> place.victim.pod().uid())
            .thenComparing(place -> place.victim.pod().name());
    private static final Comparator<Place> WITHIN_COHORT = Comparator.<Place>comparingInt(
                    place -> -place.victim.restarts())
            .thenComparingInt(place -> -place.victim.sidecarRestarts())
            .thenComparingInt(Place::age)
            .thenComparing(BY_UID);
    private static final Comparator<Place> BETWEEN_COHORTS = Comparator.<Place>comparingInt(
                    place -> place.victim.stage())
            .thenComparingInt(place -> place.victim.cost())
            .thenComparingInt(place -> -place.victim.siblings())
            .thenComparingInt(Place::readyAge)
            .thenComparing(BY_UID);
    private static final Comparator<Place> BY_EXPIRY =
            Comparator.comparingLong(Place::expiry).thenComparing(BY_UID);

    private record Cohort(int stage, int cost, int siblings, long readySince) {}

    /** A victim with the magnitudes of its two ages, which hold until the expiry. */
    private record Place(Victim victim, int readyAge, int age, long expiry) {
        static Place of(Victim victim, long now) {
            long ready = victim.readySince();
            long created = victim.pod().meta().creationTime();
            long expiry = Math.min(nextMagnitudeAt(ready, now), nextMagnitudeAt(created, now));
            return new Place(victim, magnitude(ready, now), magnitude(created, now), expiry);
        }

        Cohort cohort() {
            return new Cohort(victim.stage(), victim.cost(), victim.siblings(), victim.readySince());
        }
    }

    private final Map<Key<Pod>, Place> places = new HashMap<>();
    private final Map<Cohort, NavigableSet<Place>> cohorts = new HashMap<>();
    private final NavigableSet<Place> leaders = new TreeSet<>(BETWEEN_COHORTS);
    private final NavigableSet<Place> ageing = new TreeSet<>(BY_EXPIRY);

    /** Adds a victim, in place of an earlier one of the same pod. */
    void put(Victim victim, long now) {
        remove(victim.pod());
        Place place = Place.of(victim, now);
        places.put(victim.pod().key(), place);
        ageing.add(place);
        enter(place);
    }

    void remove(Pod pod) {
        Place place = places.remove(pod.key());
        if (place != null) {
            ageing.remove(place);
            leave(place);
        }
    }

    /** That many of those who are to go first. They stay in line until they are removed. */
    List<Pod> first(int count, long now) {
        while (!ageing.isEmpty() && ageing.first().expiry() <= now) {
            put(ageing.first().victim(), now);
        }
        List<Place> taken = new ArrayList<>(count);
        while (taken.size() < count && !leaders.isEmpty()) {
            taken.add(leaders.first());
            leave(leaders.first());
        }
        taken.forEach(this::enter);
        return taken.stream().map(place -> place.victim().pod()).toList();
    }

    private void enter(Place place) {
        NavigableSet<Place> cohort = cohorts.computeIfAbsent(place.cohort(), unseen -> new TreeSet<>(WITHIN_COHORT));
        if (cohort.isEmpty()) {
            leaders.add(place);
        } else if (WITHIN_COHORT.compare(place, cohort.first()) < 0) {
            leaders.remove(cohort.first());
            leaders.add(place);
        }
        cohort.add(place);
    }

    private void leave(Place place) {
        NavigableSet<Place> cohort = Objects.requireNonNull(cohorts.get(place.cohort()));
        boolean led = WITHIN_COHORT.compare(place, cohort.first()) == 0;
        cohort.remove(place);
        if (led) {
            leaders.remove(place);
        }
        if (cohort.isEmpty()) {
            cohorts.remove(place.cohort());
        } else if (led) {
            leaders.add(cohort.first());
        }
    }

    private static int magnitude(long time, long now) {
        return time == Times.NEVER || time >= now ? -1 : 63 - Long.numberOfLeadingZeros(now - time);
    }

    private static long nextMagnitudeAt(long time, long now) {
        long next = time + (1L << (magnitude(time, now) + 1));
        // What is negative has overflowed, or never was a time.
        return next < 0 ? Long.MAX_VALUE : next;
    }
}
