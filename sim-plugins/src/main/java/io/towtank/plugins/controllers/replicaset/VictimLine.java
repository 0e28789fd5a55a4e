package io.towtank.plugins.controllers.replicaset;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.workload.Victim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Victims in a ReplicaSet's order, in which ages compare by their order of magnitude and then UIDs decide.
 *
 * <p>That order is not transitive, upstream either: restarts and creation count only between pods that became Ready in
 * the same second. So those form a cohort, and only the first of each cohort is held against the others. Whenever one pod
 * precedes all the rest, it is the one that this finds.
 */
final class VictimLine {
    private record Cohort(int stage, int cost, int siblings, long readySince) {}

    /** A victim with the magnitudes of its two ages, which hold until the expiry. */
    private record Place(Victim victim, String uid, int readyAge, int age, long expiry) {
        static Place of(Victim victim, long now) {
            long ready = victim.readySince();
            long created = victim.pod().meta().creationTime();
            long expiry = Math.min(nextMagnitudeAt(ready, now), nextMagnitudeAt(created, now));
            return new Place(victim, victim.pod().uid(), magnitude(ready, now), magnitude(created, now), expiry);
        }

        Cohort cohort() {
            return new Cohort(victim.stage(), victim.cost(), victim.siblings(), victim.readySince());
        }

        int withinCohort(Place other) {
            int order = other.victim.restarts() - victim.restarts();
            order = order != 0 ? order : other.victim.sidecarRestarts() - victim.sidecarRestarts();
            order = order != 0 ? order : age - other.age;
            return order != 0 ? order : byUid(other);
        }

        int betweenCohorts(Place other) {
            int order = victim.stage() - other.victim.stage();
            order = order != 0 ? order : Integer.compare(victim.cost(), other.victim.cost());
            order = order != 0 ? order : other.victim.siblings() - victim.siblings();
            order = order != 0 ? order : readyAge - other.readyAge;
            return order != 0 ? order : byUid(other);
        }

        /** Nothing keeps the pods of a snapshot from sharing a UID. */
        private int byUid(Place other) {
            int order = uid.compareTo(other.uid);
            return order != 0
                    ? order
                    : victim.pod().name().compareTo(other.victim.pod().name());
        }
    }

    private final Map<Key<Pod>, Place> places = new HashMap<>();
    private final Map<Cohort, NavigableSet<Place>> cohorts = new HashMap<>();
    private final NavigableSet<Place> leaders = new TreeSet<>(Place::betweenCohorts);

    /** The pods by when their places expire. Those that have left since are passed over. */
    private final NavigableMap<Long, List<Key<Pod>>> expiries = new TreeMap<>();

    /** Adds a victim, in place of an earlier one of the same pod. */
    void put(Victim victim, long now) {
        Place place = Place.of(victim, now);
        Place former = places.put(victim.pod().key(), place);
        if (former != null) {
            leave(former);
        }
        if (former == null || former.expiry() != place.expiry()) {
            expiries.computeIfAbsent(place.expiry(), unseen -> new ArrayList<>())
                    .add(victim.pod().key());
        }
        enter(place);
    }

    void remove(Pod pod) {
        Place place = places.remove(pod.key());
        if (place != null) {
            leave(place);
        }
    }

    /** That many of those who are to go first. They stay in line until they are removed. */
    List<Pod> first(int count, long now) {
        while (!expiries.isEmpty() && expiries.firstKey() <= now) {
            for (Key<Pod> key : expiries.pollFirstEntry().getValue()) {
                Place place = places.get(key);
                if (place != null && place.expiry() <= now) {
                    put(place.victim(), now);
                }
            }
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
        NavigableSet<Place> cohort =
                cohorts.computeIfAbsent(place.cohort(), unseen -> new TreeSet<>(Place::withinCohort));
        if (cohort.isEmpty()) {
            leaders.add(place);
        } else if (place.withinCohort(cohort.first()) < 0) {
            leaders.remove(cohort.first());
            leaders.add(place);
        }
        cohort.add(place);
    }

    private void leave(Place place) {
        NavigableSet<Place> cohort = Objects.requireNonNull(cohorts.get(place.cohort()));
        boolean led = place.withinCohort(cohort.first()) == 0;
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
