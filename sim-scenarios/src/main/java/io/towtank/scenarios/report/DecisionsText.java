package io.towtank.scenarios.report;

import io.towtank.core.scheduler.Decision;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The scheduler's attempts, each with the best nodes' scores and some of the refusals. */
record DecisionsText(long start, Style style) {
    private static final int MAX_ATTEMPTS = 20;
    private static final int MAX_NODES = 5;

    String of(List<Decision> decisions, boolean everything) {
        int shown = everything ? decisions.size() : Math.min(decisions.size(), MAX_ATTEMPTS);
        StringBuilder text = new StringBuilder();
        for (Decision decision : decisions.subList(0, shown)) {
            text.append(style.bold(heading(decision)))
                    .append('\n')
                    .append(nodes(decision, everything ? Integer.MAX_VALUE : MAX_NODES)
                            .indent(2));
        }
        return text + style.hiddenRows(decisions.size() - shown, "attempts");
    }

    private String heading(Decision decision) {
        String outcome = decision.node() != null ? " goes to " + decision.node() : " waits: " + decision.message();
        String preemption =
                decision.nominated() == null ? "" : "; preempts " + decision.victims() + " on " + decision.nominated();
        return Timeline.span(decision.time() - start) + ": " + decision.pod() + outcome + preemption;
    }

    private static String nodes(Decision decision, int most) {
        List<Map.Entry<String, Map<String, Long>>> scored =
                new ArrayList<>(decision.scores().entrySet());
        scored.sort(Comparator.comparingLong(node -> -total(node.getValue())));
        Table table = new Table();
        scored.stream()
                .limit(most)
                .forEach(node -> table.row(
                        node.getKey(),
                        "scores " + total(node.getValue()),
                        node.getValue().entrySet().stream()
                                .map(score -> score.getKey() + " " + score.getValue())
                                .collect(Collectors.joining(", "))));
        decision.rejected().entrySet().stream()
                .limit(most)
                .forEach(node -> table.row(
                        node.getKey(),
                        "refused",
                        node.getValue().plugin() + ": "
                                + String.join(", ", node.getValue().reasons())));
        int hidden = Math.max(0, scored.size() - most)
                + Math.max(0, decision.rejected().size() - most);
        return table + (hidden == 0 ? "" : "... and " + hidden + " more nodes\n");
    }

    private static long total(Map<String, Long> scores) {
        return scores.values().stream().mapToLong(Long::longValue).sum();
    }
}
