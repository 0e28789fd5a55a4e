package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import java.util.List;

/**
 * A node on which the preemptor fits once the victims are gone. The better candidate sorts first.
 *
 * @param victims the most important first
 * @param prioritySum with each priority made positive, so that fewer victims weigh less
 * @param topStart the start time of the most important victim
 */
record Candidate(NodeInfo node, List<Pod> victims, int pdbViolations, int topPriority, long prioritySum, long topStart)
        implements Comparable<Candidate> {
    static Candidate of(NodeInfo node, List<Pod> victims, int pdbViolations) {
        victims.sort(Candidate::byImportance);
        long sum = 0;
        for (Pod victim : victims) {
            sum += (long) victim.spec().priority() - Integer.MIN_VALUE;
        }
        return new Candidate(
                node, victims, pdbViolations, victims.get(0).spec().priority(), sum, startOf(victims.get(0)));
    }

    /** Higher priority first, then the earlier start. */
    static int byImportance(Pod first, Pod second) {
        int byPriority = Integer.compare(second.spec().priority(), first.spec().priority());
        return byPriority != 0 ? byPriority : Long.compare(startOf(first), startOf(second));
    }

    /** A pod that has not started is the youngest. */
    private static long startOf(Pod pod) {
        return pod.status().startTime() == Times.NEVER
                ? Long.MAX_VALUE
                : pod.status().startTime();
    }

    @Override
    public int compareTo(Candidate other) {
        int order = Integer.compare(pdbViolations, other.pdbViolations);
        order = order != 0 ? order : Integer.compare(topPriority, other.topPriority);
        order = order != 0 ? order : Long.compare(prioritySum, other.prioritySum);
        order = order != 0 ? order : Integer.compare(victims.size(), other.victims.size());
        return order != 0 ? order : Long.compare(other.topStart, topStart);
    }
}
