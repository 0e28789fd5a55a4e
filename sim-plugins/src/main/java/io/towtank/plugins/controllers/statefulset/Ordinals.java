package io.towtank.plugins.controllers.statefulset;

import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.controllers.workload.Readiness;
import io.towtank.plugins.controllers.workload.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A StatefulSet's pods by ordinal, with the few that need attention kept apart. */
final class Ordinals extends Dependents<Pod> {
    final Readiness readiness = new Readiness(this::forEachRunning);

    /** The ordinals that the set asks for and has no pod of. */
    final NavigableSet<Integer> missing = new TreeSet<>();

    /** Those whose pod is terminating, or not available. */
    final NavigableSet<Integer> unavailable = new TreeSet<>();

    /** Those whose pod has ended, and is yet to be deleted. */
    final NavigableSet<Integer> finished = new TreeSet<>();

    private final NavigableMap<Integer, Pod> pods = new TreeMap<>();
    private final Set<Integer> unjudged = new TreeSet<>();

    /** Those whose pod is not terminating, by the pod's revision. */
    private final Map<String, NavigableSet<Integer>> staying = new TreeMap<>();

    private long generation = -1;
    private int start;
    private int end;

    /** The ordinal in that pod's name, or -1 if it is no name of that set's. */
    static int of(String podName, String setName) {
        int from = setName.length() + 1;
        if (podName.length() <= from
                || podName.length() > from + 9
                || !podName.startsWith(setName)
                || podName.charAt(from - 1) != '-') {
            return -1;
        }
        for (int i = from; i < podName.length(); i++) {
            if (podName.charAt(i) < '0' || podName.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(podName, from, podName.length(), 10);
    }

    @Override
    protected boolean canClaim(Unstructured claimant, Pod pod) {
        return of(pod.name(), claimant.name()) >= 0;
    }

    @Override
    protected void count(Pod pod, int sign) {
        int ordinal = ordinalOf(pod);
        if (ordinal < 0) {
            return;
        }
        countReady(pod, sign);
        boolean in = sign > 0;
        if (in) {
            pods.put(ordinal, pod);
        } else {
            pods.remove(ordinal);
        }
        set(missing, ordinal, !in && isWanted(ordinal));
        set(unavailable, ordinal, in);
        set(unjudged, ordinal, in);
        if (!pod.isTerminating()) {
            set(finished, ordinal, in && pod.isFinished());
            NavigableSet<Integer> ofRevision =
                    staying.computeIfAbsent(Revision.hashLabelOf(pod), mark -> new TreeSet<>());
            set(ofRevision, ordinal, in);
            if (ofRevision.isEmpty()) {
                staying.remove(Revision.hashLabelOf(pod));
            }
        }
    }

    /** Most updates leave the pod in the same sets, but for those that the next evaluation decides. */
    @Override
    protected void recount(Pod before, Pod after) {
        int ordinal = ordinalOf(after);
        if (ordinal < 0
                || before.isTerminating() != after.isTerminating()
                || (!after.isTerminating() && before.isFinished() != after.isFinished())
                || !before.labels().equals(after.labels())
                || !pods.replace(ordinal, before, after)) {
            super.recount(before, after);
            return;
        }
        countReady(before, -1);
        countReady(after, 1);
        unjudged.add(ordinal);
    }

    private void countReady(Pod pod, int sign) {
        if (pod.phase() == Phase.RUNNING) {
            readiness.count(pod, sign);
        }
    }

    private void forEachRunning(Consumer<Pod> action) {
        for (Pod pod : members()) {
            if (pod.phase() == Phase.RUNNING && ordinalOf(pod) >= 0) {
                action.accept(pod);
            }
        }
    }

    private static int ordinalOf(Pod member) {
        return of(
                member.name(),
                Objects.requireNonNull(member.meta().controller()).name());
    }

    private static void set(Set<Integer> ordinals, int ordinal, boolean in) {
        if (in) {
            ordinals.add(ordinal);
        } else {
            ordinals.remove(ordinal);
        }
    }

    /** Applies the set's spec and the current time, and returns the ordinals that were evaluated. */
    List<Integer> evaluate(Unstructured set, long now) {
        if (generation != set.meta().generation()) {
            generation = set.meta().generation();
            start = set.spec().object("ordinals").integer("start", 0);
            end = (int) Math.min(Integer.MAX_VALUE, (long) start + set.replicas());
            missing.clear();
            for (int ordinal = start; ordinal < end; ordinal++) {
                set(missing, ordinal, !pods.containsKey(ordinal));
            }
            unavailable.addAll(pods.keySet());
            unjudged.addAll(pods.keySet());
        }
        if (unjudged.isEmpty()) {
            return List.of();
        }
        List<Integer> seen = new ArrayList<>(unjudged);
        for (int ordinal : seen) {
            Pod pod = pod(ordinal);
            boolean runs = pod.phase() == Phase.RUNNING && !pod.isTerminating();
            long from = runs ? Readiness.availableAt(pod, Readiness.minReady(set)) : Long.MAX_VALUE;
            set(unavailable, ordinal, from > now);
            set(unjudged, ordinal, from > now && from != Long.MAX_VALUE);
        }
        return seen;
    }

    Pod pod(int ordinal) {
        return Objects.requireNonNull(pods.get(ordinal));
    }

    int start() {
        return start;
    }

    boolean isWanted(int ordinal) {
        return ordinal >= start && ordinal < end;
    }

    /** Those of these ordinals that the set asks for. */
    NavigableSet<Integer> wanted(NavigableSet<Integer> ordinals) {
        return ordinals.subSet(start, true, end, false);
    }

    /** The first wanted ordinal, from that one up, whose pod is unavailable. */
    @Nullable
    Integer unavailableFrom(int lowest) {
        Integer ordinal = unavailable.ceiling(lowest);
        return ordinal != null && isWanted(ordinal) ? ordinal : null;
    }

    /** The highest ordinal that has a pod and should not. */
    @Nullable
    Integer highestCondemned() {
        return !pods.isEmpty() && pods.lastKey() >= end ? pods.lastKey() : pods.lowerKey(start);
    }

    /** The ordinals that should have no pod, and whose pod is yet to be deleted; highest first. */
    List<Integer> condemned() {
        if (highestCondemned() == null) {
            return List.of();
        }
        List<Integer> condemned = new ArrayList<>();
        for (NavigableSet<Integer> ordinals : staying.values()) {
            condemned.addAll(ordinals.headSet(start));
            condemned.addAll(ordinals.tailSet(end));
        }
        condemned.sort(Comparator.reverseOrder());
        return condemned;
    }

    /** The highest wanted ordinal whose pod is of another revision, or -1. */
    int highestOutdated(Revision update) {
        return outdatedBelow(end, update);
    }

    boolean isOutdated(int ordinal, Revision update) {
        return outdatedBelow(ordinal + 1, update) == ordinal;
    }

    int outdatedBelow(int limit, Revision update) {
        int highest = -1;
        for (Map.Entry<String, NavigableSet<Integer>> group : staying.entrySet()) {
            Integer ordinal = group.getValue().lower(limit);
            if (ordinal != null && ordinal >= start && !update.marks().contains(group.getKey())) {
                highest = Math.max(highest, ordinal);
            }
        }
        return highest;
    }

    int countOf(Revision revision) {
        int count = 0;
        for (String mark : revision.marks()) {
            count += staying.getOrDefault(mark, Collections.emptyNavigableSet()).size();
        }
        return count;
    }
}
