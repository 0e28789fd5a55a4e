package io.towtank.plugins.descheduler;

import io.towtank.core.scheduler.Decision;
import io.towtank.core.scheduler.PluginRejection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Why the scheduler did not put a replacement where a strategy meant it to go, read from the decision itself. */
record Blame(Optional<String> plugin, String evidence) {
    static Blame of(Decision decision, String chosen, Predicate<String> meant) {
        String rival = null;
        long best = -1;
        for (Map.Entry<String, Map<String, Long>> node : decision.scores().entrySet()) {
            long total = total(node.getValue());
            if (total > best && meant.test(node.getKey())) {
                best = total;
                rival = node.getKey();
            }
        }
        return rival != null ? outscored(decision, chosen, rival) : filteredOut(decision, chosen, meant);
    }

    /** The plugin that gave the chosen node its greatest lead over the best of those that were meant. */
    private static Blame outscored(Decision decision, String chosen, String rival) {
        Map<String, Long> winner = decision.scores().getOrDefault(chosen, Map.of());
        Map<String, Long> loser = decision.scores().getOrDefault(rival, Map.of());
        if (total(winner) <= total(loser)) {
            return new Blame(
                    Optional.empty(),
                    "the scheduler scores " + chosen + " and " + rival + " alike, and chance picks the wrong one");
        }
        String plugin = Collections.max(
                winner.keySet(),
                Comparator.comparingLong(name -> winner.getOrDefault(name, 0L) - loser.getOrDefault(name, 0L)));
        return new Blame(
                Optional.of(plugin),
                "the scheduler's " + plugin + " score puts them on " + chosen + " (" + winner.get(plugin)
                        + " points) rather than " + rival + " (" + loser.getOrDefault(plugin, 0L) + ")");
    }

    /** The plugin that refused most of the nodes that were meant. */
    private static Blame filteredOut(Decision decision, String chosen, Predicate<String> meant) {
        Map<String, List<Map.Entry<String, PluginRejection>>> byPlugin = new TreeMap<>();
        for (Map.Entry<String, PluginRejection> node : decision.rejected().entrySet()) {
            if (meant.test(node.getKey())) {
                byPlugin.computeIfAbsent(node.getValue().plugin(), plugin -> new ArrayList<>())
                        .add(node);
            }
        }
        if (byPlugin.isEmpty()) {
            return new Blame(
                    Optional.empty(),
                    "the scheduler puts them on " + chosen + " without trying the nodes that the strategy wants");
        }
        Map.Entry<String, PluginRejection> first = Collections.max(
                        byPlugin.values(), Comparator.comparingInt(List::size))
                .get(0);
        PluginRejection refusal = first.getValue();
        return new Blame(
                Optional.of(refusal.plugin()),
                "the scheduler's " + refusal.plugin() + " filter keeps them off " + first.getKey() + " ("
                        + String.join(", ", refusal.reasons()) + "), so they go to " + chosen);
    }

    private static long total(Map<String, Long> scores) {
        return scores.values().stream().mapToLong(Long::longValue).sum();
    }
}
