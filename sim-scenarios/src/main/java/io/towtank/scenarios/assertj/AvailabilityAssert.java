package io.towtank.scenarios.assertj;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Outage;
import io.towtank.core.model.Durations;
import io.towtank.scenarios.targets.Names;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.assertj.core.api.AbstractAssert;

/** Assertions on what a workload or Service has served so far. Pods on a dead node serve nobody. */
public final class AvailabilityAssert extends AbstractAssert<AvailabilityAssert, Account> {
    private static final int MAX_OUTAGES = 5;

    private final FailureMessages messages;

    AvailabilityAssert(FailureMessages messages, Account account) {
        super(account, AvailabilityAssert.class);
        this.messages = messages;
    }

    /** Exactly that many of its pods serve now. */
    public AvailabilityAssert hasServingPods(int pods) {
        return expect(actual.serving() == pods, "to have " + pods + " serving pods", "" + actual.serving());
    }

    /** At least that many pods have served at every moment since its first start, even when it was scaled down. */
    public AvailabilityAssert neverHadFewerThan(int pods) {
        int fewest = actual.hasStoppedServing() ? 0 : actual.lowest();
        return expect(fewest >= pods, "never to have fewer than " + pods + " serving pods", "" + fewest);
    }

    /** It has never been down, and has served if it wants pods. */
    public AvailabilityAssert hasNoDowntime() {
        return expectDowntime(Duration.ZERO, "to have no downtime");
    }

    /** Its outages add up to at most that, and it has served if it wants pods. */
    public AvailabilityAssert hasDowntimeAtMost(Duration max) {
        return expectDowntime(max, "to be down for at most " + format(max));
    }

    /** At most that share of its {@code totalCpu}, from 0 to 1, went unserved. */
    public AvailabilityAssert hasUnservedCpuAtMost(double share) {
        if (share < 0 || share > 1) {
            throw new IllegalArgumentException("a share is from 0 to 1, as 0.05 for 5%, but this is " + share);
        }
        return expect(
                actual.unservedCpu() <= share,
                "to leave at most " + percent(share) + " of its load unserved",
                percent(actual.unservedCpu()));
    }

    /** An outage that has used up the allowance fails at once, as nothing in the journal marks the next instant. */
    private AvailabilityAssert expectDowntime(Duration max, String expected) {
        int excess = actual.downtime().compareTo(max);
        expect(actual.hasServed() || actual.wanted() == 0, expected, "that it never served");
        return expect(
                excess < 0 || (excess == 0 && !actual.isDown()),
                expected,
                format(actual.downtime()) + (actual.isDown() ? ", and it is down now" : ""));
    }

    private AvailabilityAssert expect(boolean holds, String expected, String found) {
        if (holds) {
            return this;
        }
        throw messages.failure(info, Names.of(actual.key()) + " " + expected, found, () -> {
            Simulation simulation = messages.simulation();
            List<Outage> outages = actual.outages();
            StringBuilder text = new StringBuilder();
            for (Outage outage : outages.subList(Math.max(0, outages.size() - MAX_OUTAGES), outages.size())) {
                text.append("  down from " + format(outage.from()) + " to "
                        + (outage.ongoing() ? "now" : format(outage.to())) + ", after " + outage.cause() + "\n");
            }
            return text + messages.pods(simulation.availability().podsOf(actual.key()));
        });
    }

    private static String format(Duration span) {
        return Durations.format(span.toNanos());
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }
}
