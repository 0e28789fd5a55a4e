package io.towtank.scenarios.change;

import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.whatif.Survival;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the losses that one workload, or one check, does not survive do to it. Nodes and pods differ between runs, so only the worst of each measure is kept. */
final class LossDamage {
    /** The time that a recovery takes differs by about this much between runs. */
    private static final Duration JITTER = Duration.ofSeconds(30);

    private static final String CLUSTER = "cluster";

    /** A workload that serves nothing even before the loss can only get better. */
    private static final String WAS_DOWN = "was down";

    private record Worst(Severity severity, String text) {}

    final String object;
    private final Map<String, Worst> measures = new LinkedHashMap<>();
    private int outages;

    private LossDamage(String object) {
        this.object = object;
    }

    /** By workload, Service or check. */
    static Map<String, LossDamage> of(Survival survival) {
        Map<String, LossDamage> all = new LinkedHashMap<>();
        for (Survival.Loss loss : survival.losses()) {
            for (Survival.Impact impact : loss.workloads()) {
                if (!impact.survivedInModel()) {
                    all.computeIfAbsent(impact.name(), LossDamage::new).add(loss, impact);
                }
            }
            for (Verdict check : loss.failures()) {
                all.computeIfAbsent(check.position() + " " + check.title(), absent -> new LossDamage(CLUSTER))
                        .note("check", Severity.of(check.excess()), "in the loss of " + loss.lost() + ", " + check);
            }
            loss.blockedBy()
                    .ifPresent(blocker -> all.computeIfAbsent(CLUSTER, LossDamage::new)
                            .note("blocked", Severity.exactly(1), "the " + loss.lost() + " does not end: " + blocker));
        }
        return all;
    }

    private void add(Survival.Loss loss, Survival.Impact impact) {
        String text = "it does not survive the loss of " + loss.lost() + ": "
                + impact.why().orElse("");
        boolean staysDown = impact.readyAfter() == 0;
        long down = impact.downtime().toNanos();
        if (staysDown) {
            note("downtime", new Severity(Double.POSITIVE_INFINITY, 0, "down for good"), text);
        } else if (down > 0) {
            note(
                    "downtime",
                    Severity.about(
                            (double) down,
                            (double) JITTER.toNanos(),
                            "down for " + Durations.format(Times.truncate(down))),
                    text);
        }
        if (impact.readyAfter() < impact.readyBefore()) {
            double share = 1 - (double) impact.readyAfter() / impact.readyBefore();
            note(
                    "pods",
                    Severity.about(share, 0, impact.readyAfter() + " of " + impact.readyBefore() + " pods left"),
                    text);
        }
        if (staysDown || down > 0) {
            outages++;
            note("outages", Severity.about(outages, 0, "down in " + outages + " of the losses"), text);
        }
        note(impact.readyBefore() == 0 ? WAS_DOWN : "fails", Severity.exactly(1), text);
    }

    private void note(String measure, Severity severity, String text) {
        measures.merge(
                measure,
                new Worst(severity, text),
                (old, next) -> next.severity.value() > old.severity.value() ? next : old);
    }

    /** The text of a finding, if it is new or clearly worse than without the change. */
    Optional<String> worseThan(@Nullable LossDamage usual) {
        if (usual != null && usual.measures.containsKey(WAS_DOWN)) {
            return Optional.empty();
        }
        for (Map.Entry<String, Worst> measure : measures.entrySet()) {
            Worst before = usual == null ? null : usual.measures.get(measure.getKey());
            Severity baseline = before == null ? Severity.NONE : before.severity;
            Worst worst = measure.getValue();
            if (worst.severity.isWorseThan(baseline)) {
                return Optional.of(worst.text + worst.severity.against(baseline));
            }
        }
        return Optional.empty();
    }
}
