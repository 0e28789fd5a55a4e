package io.towtank.plugins.controllers.replicaset;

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
import org.jspecify.annotations.Nullable;

/**
 * Orders a ReplicaSet's pods for deletion, comparing ages on a logarithmic scale and then UIDs. As upstream, that order
 * is not transitive: restarts and creation time count only between pods that became Ready in the same second. Those
 * pods form a cohort, and only the first of each cohort is compared with the others. If one pod precedes all the rest,
 * it comes first.
 */
final class DeletionQueue {
    private record Cohort(int stage, int cost, int siblings, long readySince) {
        /** Written out, because a record's own is slow until it is fully compiled. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Cohort that
                    && stage == that.stage
                    && cost == that.cost
                    && siblings == that.siblings
                    && readySince == that.readySince;
        }

        @Override
        public int hashCode() {
            return ((Long.hashCode(readySince) * 31 + cost) * 31 + stage) * 1021 + siblings;
        }
    }

    /** A pod's place in the queue. Its rank changes only while it is out of its cohort. */
    static final class Entry {
        private final DeletionCandidate candidate;
        private final int stage;
        private final int cost;

        /** The first characters of the UID, which decide most comparisons without a read of the pod. */
        private final long uidStart;

        private int siblings;

        // The logarithms of its two ages.
        private int readyAge;
        private int age;

        private @Nullable NavigableSet<Entry> members;

        private Entry(DeletionCandidate candidate) {
            this.candidate = candidate;
            this.stage = candidate.stage();
            this.cost = candidate.cost();
            this.siblings = candidate.siblings();
            String uid = candidate.pod().uid();
            long start = 0;
            for (int i = 0; i < Long.SIZE / Character.SIZE; i++) {
                start = (start << Character.SIZE) | (i < uid.length() ? uid.charAt(i) : 0);
            }
            this.uidStart = start;
        }

        private Cohort cohort() {
            return new Cohort(stage, cost, siblings, candidate.readySince());
        }

        private int withinCohort(Entry other) {
            int order = other.candidate.restarts() - candidate.restarts();
            order = order != 0 ? order : other.candidate.sidecarRestarts() - candidate.sidecarRestarts();
            order = order != 0 ? order : age - other.age;
            return order != 0 ? order : byUid(other);
        }

        private int betweenCohorts(Entry other) {
            int order = stage - other.stage;
            order = order != 0 ? order : Integer.compare(cost, other.cost);
            order = order != 0 ? order : other.siblings - siblings;
            order = order != 0 ? order : readyAge - other.readyAge;
            return order != 0 ? order : byUid(other);
        }

        /** The pods of a snapshot may share a UID. */
        private int byUid(Entry other) {
            if (uidStart != other.uidStart || equals(other)) {
                return Long.compareUnsigned(uidStart, other.uidStart);
            }
            int order = candidate.pod().uid().compareTo(other.candidate.pod().uid());
            return order != 0
                    ? order
                    : candidate.pod().name().compareTo(other.candidate.pod().name());
        }
    }

    private final Map<Cohort, NavigableSet<Entry>> cohorts = new HashMap<>();
    private final NavigableSet<Entry> leaders = new TreeSet<>(Entry::betweenCohorts);

    /** The entries by when one of their ages next changes. Those that have been removed since are passed over. */
    private final NavigableMap<Long, List<Entry>> expiries = new TreeMap<>();

    Entry add(DeletionCandidate candidate, long now) {
        Entry entry = new Entry(candidate);
        enterAt(entry, now);
        return entry;
    }

    void setSiblings(Entry entry, int siblings) {
        if (entry.siblings != siblings) {
            remove(entry);
            entry.siblings = siblings;
            enter(entry);
        }
    }

    /** Returns the first pods to delete. They stay in the queue until they are removed. */
    List<Pod> first(int count, long now) {
        while (!expiries.isEmpty() && expiries.firstKey() <= now) {
            for (Entry entry : expiries.pollFirstEntry().getValue()) {
                if (entry.members != null) {
                    remove(entry);
                    enterAt(entry, now);
                }
            }
        }
        List<Entry> taken = new ArrayList<>(count);
        while (taken.size() < count && !leaders.isEmpty()) {
            taken.add(leaders.first());
            remove(leaders.first());
        }
        List<Pod> pods = new ArrayList<>(taken.size());
        for (Entry entry : taken) {
            enter(entry);
            pods.add(entry.candidate.pod());
        }
        return pods;
    }

    private void enterAt(Entry entry, long now) {
        long ready = entry.candidate.readySince();
        long created = entry.candidate.pod().meta().creationTime();
        entry.readyAge = magnitude(ready, now);
        entry.age = magnitude(created, now);
        long expiry = Math.min(nextMagnitudeAt(ready, now), nextMagnitudeAt(created, now));
        expiries.computeIfAbsent(expiry, unseen -> new ArrayList<>()).add(entry);
        enter(entry);
    }

    private void enter(Entry entry) {
        NavigableSet<Entry> members =
                cohorts.computeIfAbsent(entry.cohort(), unseen -> new TreeSet<>(Entry::withinCohort));
        if (members.isEmpty()) {
            leaders.add(entry);
        } else if (entry.withinCohort(members.first()) < 0) {
            leaders.remove(members.first());
            leaders.add(entry);
        }
        members.add(entry);
        entry.members = members;
    }

    void remove(Entry entry) {
        NavigableSet<Entry> members = Objects.requireNonNull(entry.members);
        entry.members = null;
        boolean led = entry.equals(members.first());
        members.remove(entry);
        if (led) {
            leaders.remove(entry);
        }
        if (members.isEmpty()) {
            cohorts.remove(entry.cohort());
        } else if (led) {
            leaders.add(members.first());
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
