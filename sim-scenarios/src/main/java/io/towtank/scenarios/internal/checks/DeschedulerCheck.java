package io.towtank.scenarios.internal.checks;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Note;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.plugins.descheduler.DeschedulerFindings;
import io.towtank.plugins.descheduler.DryRunEviction;
import io.towtank.plugins.descheduler.EvictionLoop;
import io.towtank.scenarios.internal.targets.Roster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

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
    private static final int MOST_SHOWN = 3;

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
        Tally tally = new Tally(roster.simulation());
        tally.catchUp();
        return tally;
    }

    private final class Tally implements Probe {
        private final Simulation simulation;
        private final List<T> all;
        private final List<T> matching = new ArrayList<>();
        private int seen;

        Tally(Simulation simulation) {
            this.simulation = simulation;
            this.all = findings.apply(simulation.service(DeschedulerFindings.class));
        }

        boolean catchUp() {
            int before = matching.size();
            for (; seen < all.size(); seen++) {
                if (filter.matches(all.get(seen))) {
                    matching.add(all.get(seen));
                }
            }
            return matching.size() > before;
        }

        /** Each finding comes with a note. */
        @Override
        public boolean observe(Entry entry) {
            return entry instanceof Note && catchUp();
        }

        @Override
        public boolean holds() {
            return count.allows(matching.size());
        }

        @Override
        public String found() {
            String shown = matching.stream().limit(MOST_SHOWN).map(text).collect(Collectors.joining("; "));
            return matching.isEmpty()
                    ? "0"
                    : matching.size() + " (" + shown + (matching.size() > MOST_SHOWN ? "; ...)" : ")");
        }

        @Override
        public List<ApiObject> witnesses() {
            List<ApiObject> objects = new ArrayList<>();
            for (T finding : matching) {
                ApiObject object = simulation.server().get(subject.apply(finding));
                if (object != null) {
                    objects.add(object);
                }
            }
            return objects;
        }

        @Override
        public Optional<String> doubt() {
            return all.isEmpty() && !simulation.isRunning("descheduler")
                    ? Optional.of(written.path() + " found nothing, and the descheduler is not running")
                    : Optional.empty();
        }
    }
}
