package io.towtank.scenarios.report;

import io.towtank.core.api.rules.Columns;
import io.towtank.core.engine.loop.Hold;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.plugins.descheduler.DryRunEviction;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.report.format.Tables;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A result for people. Each part is empty or ends in a line break. */
final class TextReport {
    private static final int MAX_ROWS = 40;

    private final Result result;
    private final Style style;
    private final long start;
    private final long end;

    TextReport(Result result, Style style) {
        this.result = result;
        this.style = style;
        this.start = result.simulation().world().startTime();
        this.end = start + result.endedAt().toNanos();
    }

    /**
     * The whole report.
     *
     * @param everything whether to list every event and pod, however many there are
     * @param usage whether to add what {@code kubectl top} would print
     */
    String render(boolean everything, boolean usage) {
        Timeline timeline = new Timeline(start, style);
        List<String> parts = new ArrayList<>();
        parts.add(heading());
        parts.add(everything ? timeline.whole(result) : timeline.brief(result));
        parts.add(result.decisions()
                .map(all -> new DecisionsText(start, style).of(all, everything))
                .orElse(""));
        parts.add(holds());
        parts.add(nodes(everything));
        parts.add(pods(everything));
        parts.add(waits(everything));
        Set<String> warnings = new LinkedHashSet<>(result.warnings());
        if (usage) {
            Metrics metrics =
                    result.simulation().service(Metrics.class).reportingTo(doubt -> warnings.add(doubt.toString()));
            parts.add(Tables.topNodes(result.simulation(), metrics, style).toString());
            parts.add(Tables.topPods(result.simulation(), metrics, style).toString());
        }
        parts.add(dryRun(everything));
        parts.add(bills());
        parts.add(warnings.stream()
                .filter(GapReport.isBesides(result.gaps()))
                .map(warning -> style.warning("warning: " + warning) + "\n")
                .collect(Collectors.joining()));
        result.conclusiveFailures().forEach(failure -> parts.add(evidence(failure)));
        parts.add(inconclusiveFailures());
        parts.add(new AvailabilityText(result, style).render(everything));
        parts.add(GapReport.text(result.gaps(), style, everything));
        parts.add(verdict());
        parts.removeIf(String::isEmpty);
        return String.join("\n", parts);
    }

    /** What was expected, what was found, the events and causes that led there, and how to play it again. */
    String failure(Verdict verdict) {
        return evidence(verdict) + (result.replayCommand().isPresent() ? replay() : "");
    }

    private String heading() {
        String description = result.scenario().description();
        return style.bold(result.scenario().name()) + ", seed " + result.seed() + "\n"
                + description.lines().map(line -> style.faint(line) + "\n").collect(Collectors.joining());
    }

    private String holds() {
        List<Hold> holds = result.simulation().service(Holds.class).all();
        Table table = new Table().row(style::bold, List.of("HELD BACK AT", "FOR", "ACTOR", "DELIVERY"));
        holds.forEach(hold -> table.row(
                Timeline.span(hold.time() - start), Timeline.span(hold.span()), hold.actor(), hold.channel()));
        return holds.isEmpty() ? "" : table.toString();
    }

    /** Only nodes that take no pods are worth a line, unless everything is asked for. */
    private String nodes(boolean everything) {
        List<Node> nodes = result.simulation().server().list(Kind.NODE).stream()
                .filter(node -> everything || !node.isReady() || node.isUnschedulable())
                .toList();
        List<Node> shown = everything ? nodes : first(nodes);
        return nodes.isEmpty() ? "" : Tables.nodes(shown, end, style) + more(nodes.size() - shown.size(), "nodes");
    }

    private String pods(boolean everything) {
        List<Pod> pods = result.simulation().server().list(Kind.POD);
        if (pods.isEmpty()) {
            return "No pods.\n";
        }
        if (everything || pods.size() <= MAX_ROWS) {
            return Tables.pods(pods, end, style).toString();
        }
        List<Pod> unwell =
                first(pods.stream().filter(pod -> !Tables.isHealthy(pod)).toList());
        String counts = Columns.census(pods, Columns::status);
        return (unwell.isEmpty() ? "" : Tables.pods(unwell, end, style).toString())
                + Style.safe(pods.size() + " pods: " + counts) + style.faint(" (--all lists them)") + "\n";
    }

    /** Each obstacle once, with the first pod that has it. */
    private String waits(boolean everything) {
        PodWaits waits = new PodWaits(result.simulation());
        Map<String, List<Pod>> podsByWait = new LinkedHashMap<>();
        for (Pod pod : result.simulation().server().list(Kind.POD)) {
            waits.of(pod)
                    .ifPresent(text -> podsByWait
                            .computeIfAbsent(text, absent -> new ArrayList<>())
                            .add(pod));
        }
        Table table = new Table().row(style::bold, List.of("WAITING", "WHY"));
        List<Map.Entry<String, List<Pod>>> all = List.copyOf(podsByWait.entrySet());
        List<Map.Entry<String, List<Pod>>> shown = everything ? all : first(all);
        for (Map.Entry<String, List<Pod>> each : shown) {
            int others = each.getValue().size() - 1;
            table.row(
                    Names.of(each.getValue().get(0).key()) + (others == 0 ? "" : " and " + others + " more"),
                    each.getKey());
        }
        return all.isEmpty() ? "" : table + more(all.size() - shown.size(), "reasons");
    }

    private static <T> List<T> first(List<T> all) {
        return all.subList(0, Math.min(all.size(), MAX_ROWS));
    }

    private String more(int count, String noun) {
        return count == 0 ? "" : style.faint("... and " + count + " more " + noun) + "\n";
    }

    private String dryRun(boolean everything) {
        List<DryRunEviction> all = result.wouldEvict();
        List<DryRunEviction> shown = everything ? all : first(all);
        Table table = new Table().row(style::bold, List.of("WOULD EVICT", "AT", "NODE", "STRATEGY", "WHY"));
        for (DryRunEviction each : shown) {
            table.row(
                    each.pod().toString(),
                    Timeline.span(each.time() - start),
                    each.node(),
                    each.strategy(),
                    each.why());
        }
        return all.isEmpty() ? "" : table + more(all.size() - shown.size(), "pods");
    }

    private String bills() {
        if (result.bills().stream().allMatch(bill -> bill.cost() == 0)) {
            return "";
        }
        Table table = new Table().row(style::bold, List.of("NODE GROUP", "NODES", "NODE-HOURS", "COST"));
        for (Result.Bill bill : result.bills()) {
            table.row(
                    bill.nodeGroup(), Integer.toString(bill.nodes()), rounded(bill.nodeHours()), rounded(bill.cost()));
        }
        return table.toString();
    }

    private static String rounded(double amount) {
        return String.format(Locale.ROOT, "%.2f", amount);
    }

    private String evidence(Verdict verdict) {
        long then = start + verdict.at().toNanos();
        List<Pod> pods = only(Kind.POD, verdict.witnesses());
        List<Node> nodes = only(Kind.NODE, verdict.witnesses());
        String details = Style.safe("expected  " + verdict.expected()) + "\n"
                + Style.safe("found     " + verdict.found() + ", at "
                        + Timeline.span(verdict.at().toNanos())) + "\n"
                + (pods.isEmpty()
                        ? ""
                        : Tables.pods(pods, then, style).toString().indent(2))
                + (nodes.isEmpty()
                        ? ""
                        : Tables.nodes(nodes, then, style).toString().indent(2))
                + (verdict.events().isEmpty()
                        ? ""
                        : "events that led there\n"
                                + new Timeline(start, style)
                                        .of(verdict.events())
                                        .indent(2))
                + why(verdict);
        return style.bad("Failed " + verdict.occasion() + " (" + verdict.position() + ")") + "\n" + details.indent(2);
    }

    private String why(Verdict verdict) {
        Why why = Why.of(result, verdict);
        return why.lines().isEmpty() && !why.isCutShort() ? "" : "why " + why.render(style, false);
    }

    private static <T extends ApiObject> List<T> only(Kind<T> kind, List<ApiObject> objects) {
        return objects.stream()
                .filter(object -> object.kind().equals(kind))
                .map(kind::cast)
                .toList();
    }

    /** The checks that failed in the model, where a gap may be the reason. */
    private String inconclusiveFailures() {
        return result.verdicts().stream()
                .filter(verdict -> verdict.failed() && !verdict.gaps().isEmpty())
                .map(verdict -> Style.safe("Failed in the model: " + verdict) + "\n")
                .collect(Collectors.joining());
    }

    private String verdict() {
        int checks = result.verdicts().size();
        String run = " in " + Timeline.span(result.endedAt().toNanos()) + " (digest " + result.digest() + ")\n";
        Conclusion conclusion = result.conclusion();
        String some = result.verdicts().stream()
                        .filter(verdict -> verdict.conclusion() == conclusion)
                        .count() + " of " + checks + (checks == 1 ? " check" : " checks");
        return switch (conclusion) {
            case FAILED -> style.bad("FAILED") + ": " + some + " failed" + run + replay();
            case INCONCLUSIVE -> GapReport.inconclusive(result.gaps(), some + ",", style) + run;
            case PASSED -> style.good("PASSED") + ": " + some + " held" + run;
            case UNCHECKED ->
                style.bold("UNCHECKED") + ": " + (checks == 0 ? "nothing to check" : "the moment of no check came")
                        + run;
        };
    }

    private String replay() {
        return Style.safe("Replay: " + result.replayCommand().orElse("play it with the seed " + result.seed())) + "\n";
    }
}
