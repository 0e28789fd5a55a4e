package io.towtank.scenarios.checks;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Note;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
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
    static final CheckKind LOOPS = new CheckKind(
            Form.EMPTY
                    .required(
                            "evictionLoops",
                            Form.EMPTY
                                    .field(
                                            "strategy",
                                            Types.TEXT,
                                            "The descheduler's strategy, such as RemoveDuplicates.")
                                    .field(
                                            "schedulerPlugin",
                                            Types.TEXT,
                                            "The scheduler's filter or score that decided otherwise.")
                                    .field("namespace", Types.TEXT, "The workload's namespace.")
                                    .field("name", Types.TEXT, "The workload's name."),
                            "That many loops so far match, in which the scheduler undoes the descheduler's work.")
                    .and(Count.FIELD),
            DeschedulerCheck::loops);

    static final CheckKind WOULD_EVICT = new CheckKind(
            Form.EMPTY
                    .required(
                            "wouldEvict",
                            Form.EMPTY
                                    .field(
                                            "strategy",
                                            Types.TEXT,
                                            "The descheduler's strategy, such as RemoveDuplicates.")
                                    .field("namespace", Types.TEXT, "The pods' namespace.")
                                    .field("name", Types.TEXT, "The pod's name.")
                                    .field("node", Types.TEXT, "The pods' node."),
                            "That many pods of the descheduler's dry run so far match.")
                    .and(Count.FIELD),
            DeschedulerCheck::wouldEvict);

    static Check loops(Input check) {
        Input loops = check.get("evictionLoops");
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
        Input pods = check.get("wouldEvict");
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
    public boolean isUpperBound() {
        return count.isUpperBound();
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        roster.requireNode(written.get("node"));
        Matches matches = new Matches(roster.simulation());
        matches.catchUp();
        subscription.followNotes();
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
