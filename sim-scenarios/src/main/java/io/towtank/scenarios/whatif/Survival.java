package io.towtank.scenarios.whatif;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of each of the {@link Outages}.
 *
 * @param losses sorted by what was lost
 * @param warnings of all the runs, each once
 */
public record Survival(List<Loss> losses, List<String> warnings) {
    /**
     * The loss of some nodes at once.
     *
     * @param lost as in {@code node=a} or {@code zone=b}
     * @param workloads those that it touched, sorted by name
     * @param sameAs the loss of an equal node, if that was played in its place
     */
    public record Loss(
            String lost,
            List<String> nodes,
            boolean survived,
            List<Impact> workloads,
            @Nullable String sameAs) {}

    /**
     * What a loss did to one workload. A pod on a failed node counts as not Ready from the moment of the failure.
     *
     * @param name as in {@code default/deployment/web}, or {@code default/pod/p} for a bare pod
     * @param recoveredAfter from the loss until it had its Ready pods back for good; {@code null} if it did not survive
     * @param why what keeps it from that, or blocks the drain; {@code null} if it survived
     */
    public record Impact(
            String name,
            int readyBefore,
            int readyLowest,
            int readyAfter,
            @Nullable Duration recoveredAfter,
            @Nullable String why) {
        public boolean survived() {
            return why == null;
        }
    }

    /** Whether every loss was survived. */
    public boolean survived() {
        return losses.stream().allMatch(Loss::survived);
    }
}
