package io.towtank.scenarios.assertj;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.JudgedFailure;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.report.Why;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.report.format.Tables;
import io.towtank.scenarios.targets.Names;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.assertj.core.api.AssertionInfo;

/**
 * Builds the message of a failed assertion: what was expected, the table of what was found, and why.
 *
 * @param probing whether the failure only means "not yet", so that nobody will read it
 * @param warner gets each warning, and may give it later or never
 */
record FailureMessages(Simulation simulation, boolean probing, Consumer<Runnable> warner) {
    private static final int MAX_ROWS = 15;
    private static final int MAX_REASONS = 5;

    AssertionError failure(AssertionInfo info, String expected, String found, Supplier<String> evidence) {
        if (probing) {
            return new AssertionError("not yet");
        }
        if (info.overridingErrorMessage() != null) {
            return new JudgedFailure(info.overridingErrorMessage(), /* inconclusive= */ false);
        }
        String description =
                info.description() == null ? "" : info.description().value();
        StringBuilder text = new StringBuilder(description.isEmpty() ? "" : "[" + description + "] ");
        text.append("Expected " + expected + ", but found " + found);
        text.append(" (at " + clock(simulation.world().now()) + ", seed " + simulation.seed() + ")\n");
        if (simulation.elapsed().isZero() && !simulation.isSettled()) {
            text.append("No time has passed yet: see runFor, runUntilSettled and eventually.\n");
        }
        text.append(evidence.get());
        simulation.warnings().stream()
                .limit(MAX_REASONS)
                .forEach(warning -> text.append("warning: " + Style.safe(warning) + "\n"));
        return new JudgedFailure(text.toString().stripTrailing(), /* inconclusive= */ false);
    }

    /** Neither a pass nor a failure can be trusted while a gap bears on what is asked about. */
    void requireNoGap(Topic topic) {
        List<Diagnostic> gaps = probing
                ? List.of()
                : simulation.service(Gate.Mount.class).pass(() -> new Bearing(simulation).on(topic));
        if (!gaps.isEmpty()) {
            throw new JudgedFailure(GapReport.forTest(gaps, "this assertion"), /* inconclusive= */ true);
        }
    }

    /**
     * With a misspelt name, {@code pods().onNode("pol-1").isEmpty()} would pass unseen. The cluster knows a name if it has
     * or had such an object, or a pod that refers to it.
     */
    void requireKnown(AssertionInfo info, Kind<?> kind, String name, Predicate<Pod> refers) {
        Key<?> key = kind.key(name);
        if (simulation.server().get(key) == null
                && simulation.server().list(Kind.POD).stream().noneMatch(refers)
                && neverHad(gone -> gone.key().equals(key) || (gone instanceof Pod pod && refers.test(pod)))) {
            throw failure(
                    info,
                    "a " + Names.of(kind) + " " + name,
                    "that there has never been one",
                    () -> "The cluster has "
                            + Words.listed(
                                    simulation.server().list(kind).stream()
                                            .map(ApiObject::name)
                                            .toList(),
                                    MAX_ROWS)
                            + "\n");
        }
    }

    /** A test may well ask that an object has never come, so this is no failure. */
    void warnIfNeverNamed(List<? extends Kind<?>> kinds, String name) {
        Predicate<ApiObject> isIt =
                object -> kinds.contains(object.kind()) && SelectionAssert.isNamed(object.key(), name);
        warner.accept(() -> {
            if (kinds.stream()
                            .flatMap(kind -> simulation.server().list(kind).stream())
                            .noneMatch(isIt)
                    && neverHad(isIt)) {
                String noun = kinds.size() == 1 ? Names.of(kinds.get(0)) : "object";
                simulation
                        .world()
                        .mistake(
                                "matches-nothing",
                                "an assertion names the " + noun + " " + name + ", which has never existed");
            }
        });
    }

    /** False too if the journal no longer tells. */
    private boolean neverHad(Predicate<ApiObject> gone) {
        return simulation.journal().droppedRemovals() == 0
                && simulation.journal().removals().stream().map(Change::object).noneMatch(gone);
    }

    /** With a misspelt selector, {@code pods("app=wbe").pending().isEmpty()} would pass unseen. */
    void warnIfNeverMatched(String noun, String selector) {
        warner.accept(() -> warnNow(noun, selector));
    }

    private void warnNow(String noun, String selector) {
        if (selector.isEmpty()) {
            return;
        }
        Selector wanted = Selector.parse(selector);
        if (neverHad(gone -> Names.of(gone.kind()).equals(noun) && wanted.matches(gone.labels()))) {
            simulation
                    .world()
                    .mistake(
                            "matches-nothing",
                            "an assertion held because no " + noun + " has matched the selector " + selector);
        }
    }

    /** The pods, the unhealthy ones first, and what keeps those from running. */
    String pods(List<Pod> pods) {
        List<Pod> shown = pods.stream()
                .sorted(Comparator.comparing(pod -> pod.isReady() && pod.isActive()))
                .limit(MAX_ROWS)
                .toList();
        List<Pod> unhealthy =
                shown.stream().filter(pod -> !pod.isReady() || !pod.isActive()).toList();
        return section(Tables.pods(shown, simulation.world().now(), Style.PLAIN), pods.size()) + why(unhealthy);
    }

    String nodes(List<Node> nodes) {
        List<Node> shown = nodes.stream()
                .sorted(Comparator.comparing(Node::isReady))
                .limit(MAX_ROWS)
                .toList();
        List<Node> unhealthy = shown.stream().filter(node -> !node.isReady()).toList();
        return section(Tables.nodes(shown, simulation.world().now(), Style.PLAIN), nodes.size()) + why(unhealthy);
    }

    /** The latest of the events. */
    String events(List<Event> events) {
        return section(table(events.subList(Math.max(0, events.size() - MAX_ROWS), events.size())), events.size());
    }

    /** The chain of causes behind the first of the objects, and the last warnings about the others that say more. */
    String why(List<? extends ApiObject> objects) {
        List<Key<?>> keys = objects.stream().<Key<?>>map(ApiObject::key).toList();
        Key<?> first = keys.stream()
                .filter(key -> simulation.server().get(key) != null)
                .findFirst()
                .orElse(null);
        if (first == null) {
            return "";
        }
        Map<Key<?>, Event> latest = new LinkedHashMap<>();
        simulation.events().stream()
                .filter(event -> event.warning() && keys.contains(event.about()))
                .forEach(event -> latest.put(event.about(), event));
        Why chain = Why.of(simulation, first);
        Map<String, Event> distinct = new LinkedHashMap<>();
        latest.values().forEach(event -> distinct.putIfAbsent(event.message().strip(), event));
        chain.lines().forEach(line -> distinct.keySet().removeIf(line.text()::endsWith));
        List<Event> others = distinct.values().stream().limit(MAX_REASONS).toList();
        return "\nWhy: " + chain
                + (others.isEmpty()
                        ? ""
                        : "\nWarnings:\n" + table(others).toString().indent(2));
    }

    private Table table(List<Event> events) {
        Table table = new Table();
        events.forEach(
                event -> table.row(clock(event.time()), event.reason(), Names.of(event.about()), event.message()));
        return table;
    }

    private static String section(Table table, int rows) {
        String more = rows > MAX_ROWS ? "... and " + (rows - MAX_ROWS) + " more\n" : "";
        return rows == 0 ? "" : "\n" + (table + more).indent(2);
    }

    private String clock(long time) {
        long elapsed = time - simulation.world().startTime();
        return Durations.format(elapsed - elapsed % Times.MILLISECOND);
    }
}
