package io.towtank.scenarios.checks;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Note;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.plugins.descheduler.DeschedulerFindings;
import io.towtank.plugins.descheduler.DryRunEviction;
import io.towtank.plugins.descheduler.EvictionLoop;
import io.towtank.scenarios.targets.Roster;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** {@code evictionLoops} and {@code wouldEvict}: that many of the descheduler's findings so far match. */
record DeschedulerCheck<T>(
        String noun,
        Function<DeschedulerFindings, List<T>> findings,
        Function<T, Key<?>> subject,
        Function<T, String> text,
        Filter<T> filter,
        Count count,
        Input written)
        implements Check {
    static Check loops(Input check) {
        Input loops = check.only("evictionLoops", "count")
                .get("evictionLoops")
                .only("strategy", "schedulerPlugin", "namespace", "name");
        Filter<EvictionLoop> filter = Filter.<EvictionLoop>any()
                .equal(loops, "strategy", EvictionLoop::strategy)
                .equal(loops, "schedulerPlugin", loop -> loop.schedulerPlugin().orElse(""))
                .equal(loops, "namespace", loop -> loop.workload().namespace())
                .equal(loops, "name", loop -> loop.workload().name());
        return new DeschedulerCheck<>(
                "eviction loop",
                DeschedulerFindings::loops,
                EvictionLoop::workload,
                EvictionLoop::message,
                filter,
                Count.read(check.get("count")),
                loops);
    }

    static Check wouldEvict(Input check) {
        Input pods = check.only("wouldEvict", "count").get("wouldEvict").only("strategy", "namespace", "name", "node");
        Filter<DryRunEviction> filter = Filter.<DryRunEviction>any()
                .equal(pods, "strategy", DryRunEviction::strategy)
                .equal(pods, "namespace", entry -> entry.pod().namespace())
                .equal(pods, "name", entry -> entry.pod().name())
                .equal(pods, "node", DryRunEviction::node);
        return new DeschedulerCheck<>(
                "dry-run eviction",
                DeschedulerFindings::wouldEvict,
                DryRunEviction::pod,
                entry -> entry.pod() + " by " + entry.strategy(),
                filter,
                Count.read(check.get("count")),
                pods);
    }

    @Override
    public String expected() {
        return count.of(noun) + filter.describe();
    }

    @Override
    public Probe probe(Roster roster) {
        roster.requireNode(written.get("node"));
        Matches matches = new Matches(roster.simulation());
        matches.catchUp();
        return matches;
    }

    private final class Matches extends Occurrences {
        private final Simulation simulation;
        private final List<T> all;
        private int seen;

        Matches(Simulation simulation) {
            super(count);
            this.simulation = simulation;
            this.all = findings.apply(simulation.service(DeschedulerFindings.class));
        }

        boolean catchUp() {
            long before = total();
            for (; seen < all.size(); seen++) {
                T finding = all.get(seen);
                if (filter.matches(finding)) {
                    add(simulation.server().get(subject.apply(finding)), text.apply(finding));
                }
            }
            return total() > before;
        }

        /** Each finding comes with a note. */
        @Override
        public boolean observe(Entry entry) {
            return entry instanceof Note && catchUp();
        }

        @Override
        public Optional<String> doubt() {
            return all.isEmpty() && !simulation.isRunning("descheduler")
                    ? Optional.of(written.path() + " found nothing, and the descheduler is not running")
                    : Optional.empty();
        }
    }
}
