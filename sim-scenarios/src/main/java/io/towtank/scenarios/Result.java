package io.towtank.scenarios;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.Note;
import io.towtank.core.scheduler.Decision;
import io.towtank.plugins.descheduler.DryRunEviction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What came of one run. It holds on to the whole simulation, so keep only what you need of a long sweep's results. */
public final class Result {
    /**
     * What a node group or a NodePool has run up.
     *
     * @param nodes how many machines it has or awaits at the end
     * @param nodeHours the hours of all its machines together
     * @param cost those hours at their prices
     */
    public record Bill(String nodeGroup, int nodes, double nodeHours, double cost) {

        @Override
        public String toString() {
            return nodeGroup + ": " + nodes + " nodes, " + nodeHours + " node-hours, cost " + cost;
        }
    }

    private final Scenario scenario;
    private final Simulation simulation;
    private final List<Verdict> verdicts;
    private final List<Note> steps;
    private final @Nullable List<Decision> decisions;
    private final Duration endedAt;
    private final String digest;
    private final List<Diagnostic> diagnostics;
    private final List<ListedGap> gaps;
    private final List<Bill> bills;
    private final List<Account> availability;
    private final List<DryRunEviction> wouldEvict;

    Result(
            Scenario scenario,
            Simulation simulation,
            List<Verdict> verdicts,
            List<Diagnostic> gaps,
            List<Note> steps,
            @Nullable List<Decision> decisions,
            List<DryRunEviction> wouldEvict) {
        this.scenario = scenario;
        this.simulation = simulation;
        this.verdicts = verdicts;
        this.steps = steps;
        this.decisions = decisions == null ? null : List.copyOf(decisions);
        this.endedAt = simulation.elapsed();
        this.digest = simulation.digest();
        this.diagnostics = diagnosticsOf(simulation);
        Set<Diagnostic> bearing = new HashSet<>();
        verdicts.forEach(verdict -> bearing.addAll(verdict.gaps()));
        this.gaps = gaps.stream()
                .map(gap -> ListedGap.of(gap, bearing.contains(gap)))
                .toList();
        this.bills = billsOf(simulation);
        this.availability = simulation.availability().accounts().stream()
                .map(Account::snapshot)
                .toList();
        this.wouldEvict = wouldEvict;
    }

    private static List<Diagnostic> diagnosticsOf(Simulation simulation) {
        List<Diagnostic> all = new ArrayList<>(simulation.diagnostics());
        Journal journal = simulation.journal();
        if (journal.droppedEvents() > 0 || journal.droppedRemovals() > 0) {
            all.add(Diagnostic.finding(
                            "journal-limit",
                            "the journal's limit cut the result short: it lacks the oldest " + journal.droppedEvents()
                                    + " events and " + journal.droppedRemovals()
                                    + " removals; the checks and the digest saw them all")
                    .at(simulation.elapsed()));
        }
        return List.copyOf(all);
    }

    private static List<Bill> billsOf(Simulation simulation) {
        if (!simulation.components().contains("kubelet")) {
            return List.of();
        }
        return simulation.service(Fleet.class).bills().stream()
                .map(bill -> new Bill(bill.pool(), bill.machines(), bill.hours(), bill.cost()))
                .toList();
    }

    /** What was played. */
    public Scenario scenario() {
        return scenario;
    }

    /** The cluster as the run left it, with its objects, events and journal. */
    public Simulation simulation() {
        return simulation;
    }

    /** The seed that it was played with. */
    public long seed() {
        return simulation.seed();
    }

    /** The answer of all checks together. */
    public Conclusion conclusion() {
        return verdicts.stream().map(Verdict::conclusion).reduce(Conclusion.UNCHECKED, Conclusion::and);
    }

    /** Whether no expectation or invariant failed, and no gap bears on any. */
    public boolean passed() {
        return conclusion().isClear();
    }

    /** All gaps of the run, each with whether it bears on a check. */
    public List<ListedGap> gaps() {
        return gaps;
    }

    /** One for each expectation and then for each invariant, in file order. */
    public List<Verdict> verdicts() {
        return verdicts;
    }

    /** Those of the {@link #verdicts()} that keep the run from passing: the failed ones, and then the inconclusive. */
    public List<Verdict> failures() {
        return verdicts.stream()
                .filter(verdict -> !verdict.conclusion().isClear())
                .sorted(Comparator.comparing(Verdict::conclusion))
                .toList();
    }

    /** Those of the {@link #failures()} on which no gap bears. */
    public List<Verdict> conclusiveFailures() {
        return verdicts.stream()
                .filter(verdict -> verdict.conclusion() == Conclusion.FAILED)
                .toList();
    }

    /** What the steps did, in order. Chains of causes in the journal lead back to these. */
    public List<Note> steps() {
        return steps;
    }

    /** Every scheduling attempt in order, if the scenario was made {@link Scenario#withDecisions()}. */
    public Optional<List<Decision>> decisions() {
        return Optional.ofNullable(decisions);
    }

    /** The virtual time since time 0. */
    public Duration endedAt() {
        return endedAt;
    }

    /** A hash of all that happened. */
    public String digest() {
        return digest;
    }

    /** The gaps, likely mistakes and findings of the run. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /** A line for each of the {@link #diagnostics()}, but for the gaps that are assumed away. */
    public List<String> warnings() {
        return Diagnostic.lines(diagnostics);
    }

    /** What each workload, and each Service with a selector, served up to the end. */
    public List<Account> availability() {
        return availability;
    }

    /** One for each node group, and then one for each NodePool that has had a machine. */
    public List<Bill> bills() {
        return bills;
    }

    /** What a dry run of the descheduler would have evicted, and why. */
    public List<DryRunEviction> wouldEvict() {
        return wouldEvict;
    }

    /** The shell command that plays this very run again; empty for a scenario that was made or changed in code. */
    public Optional<String> replayCommand() {
        return scenario.replayCommand(seed());
    }

    @Override
    public String toString() {
        return scenario.name() + ", seed " + seed() + ": " + conclusion() + (passed() ? "" : " " + failures());
    }
}
