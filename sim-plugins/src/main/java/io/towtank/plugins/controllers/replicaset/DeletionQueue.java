package io.towtank.plugins.controllers.replicaset;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.workload.DeletionCandidate;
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
 * Orders a ReplicaSet's pods for deletion, comparing ages on a logarithmic scale and then UIDs. As upstream, that order
 * is not transitive: restarts and creation time count only between pods that became Ready in the same second. Those
 * pods form a cohort, and only the first of each cohort is compared with the others. If one pod precedes all the rest,
 * it comes first.
 */
final class DeletionQueue {
    private record Cohort(int stage, int cost, int siblings, long readySince) {}

    /** A candidate with the logarithms of its two ages, which are valid until the expiry. */
    private record Entry(DeletionCandidate candidate, String uid, int readyAge, int age, long expiry) {
        static Entry of(DeletionCandidate candidate, long now) {
            long ready = candidate.readySince();
            long created = candidate.pod().meta().creationTime();
            long expiry = Math.min(nextMagnitudeAt(ready, now), nextMagnitudeAt(created, now));
            return new Entry(candidate, candidate.pod().uid(), magnitude(ready, now), magnitude(created, now), expiry);
        }

        Cohort cohort() {
            return new Cohort(candidate.stage(), candidate.cost(), candidate.siblings(), candidate.readySince());
        }

        int withinCohort(Entry other) {
            int order = other.candidate.restarts() - candidate.restarts();
            order = order != 0 ? order : other.candidate.sidecarRestarts() - candidate.sidecarRestarts();
            order = order != 0 ? order : age - other.age;
            return order != 0 ? order : byUid(other);
        }

        int betweenCohorts(Entry other) {
            int order = candidate.stage() - other.candidate.stage();
            order = order != 0 ? order : Integer.compare(candidate.cost(), other.candidate.cost());
            order = order != 0 ? order : other.candidate.siblings() - candidate.siblings();
            order = order != 0 ? order : readyAge - other.readyAge;
            return order != 0 ? order : byUid(other);
        }

        /** The pods of a snapshot may share a UID. */
        private int byUid(Entry other) {
            int order = uid.compareTo(other.uid);
            return order != 0
                    ? order
                    : candidate.pod().name().compareTo(other.candidate.pod().name());
        }
    }

    private final Map<Key<Pod>, Entry> places = new HashMap<>();
    private final Map<Cohort, NavigableSet<Entry>> cohorts = new HashMap<>();
    private final NavigableSet<Entry> leaders = new TreeSet<>(Entry::betweenCohorts);

    /** The pods by when their places expire. Those that have left since are passed over. */
    private final NavigableMap<Long, List<Key<Pod>>> expiries = new TreeMap<>();

    /** Adds a candidate, replacing an earlier one for the same pod. */
    void put(DeletionCandidate candidate, long now) {
        Entry place = Entry.of(candidate, now);
        Entry former = places.put(candidate.pod().key(), place);
        if (former != null) {
            leave(former);
        }
        if (former == null || former.expiry() != place.expiry()) {
            expiries.computeIfAbsent(place.expiry(), unseen -> new ArrayList<>())
                    .add(candidate.pod().key());
        }
        enter(place);
    }

    void remove(Pod pod) {
        Entry place = places.remove(pod.key());
        if (place != null) {
            leave(place);
        }
    }

    /** Returns the first pods to delete. They stay in the queue until they are removed. */
    List<Pod> first(int count, long now) {
        while (!expiries.isEmpty() && expiries.firstKey() <= now) {
            for (Key<Pod> key : expiries.pollFirstEntry().getValue()) {
                Entry place = places.get(key);
                if (place != null && place.expiry() <= now) {
                    put(place.candidate(), now);
                }
            }
        }
        List<Entry> taken = new ArrayList<>(count);
        while (taken.size() < count && !leaders.isEmpty()) {
            taken.add(leaders.first());
            leave(leaders.first());
        }
        taken.forEach(this::enter);
        return taken.stream().map(place -> place.candidate().pod()).toList();
    }

    private void enter(Entry place) {
        NavigableSet<Entry> cohort =
                cohorts.computeIfAbsent(place.cohort(), unseen -> new TreeSet<>(Entry::withinCohort));
        if (cohort.isEmpty()) {
            leaders.add(place);
        } else if (place.withinCohort(cohort.first()) < 0) {
            leaders.remove(cohort.first());
            leaders.add(place);
        }
        cohort.add(place);
    }

    private void leave(Entry place) {
        NavigableSet<Entry> cohort = Objects.requireNonNull(cohorts.get(place.cohort()));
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
        // A negative value has overflowed, or comes from an unset time.
        return next < 0 ? Long.MAX_VALUE : next;
    }
}
