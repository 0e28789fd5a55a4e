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

/** Explains from the scheduler's decision why a replacement pod missed the nodes that a strategy intended. */
record MisplacementCause(Optional<String> plugin, String explanation) {
    static MisplacementCause of(Decision decision, String chosen, Predicate<String> intended) {
        String bestIntended = null;
        long bestScore = -1;
        for (Map.Entry<String, Map<String, Long>> node : decision.scores().entrySet()) {
            long total = total(node.getValue());
            if (total > bestScore && intended.test(node.getKey())) {
                bestScore = total;
                bestIntended = node.getKey();
            }
        }
        return bestIntended != null
                ? outscored(decision, chosen, bestIntended)
                : filteredOut(decision, chosen, intended);
    }

    /** Names the score plugin that gave the chosen node its greatest lead over the best intended node. */
    private static MisplacementCause outscored(Decision decision, String chosen, String bestIntended) {
        Map<String, Long> winner = decision.scores().getOrDefault(chosen, Map.of());
        Map<String, Long> loser = decision.scores().getOrDefault(bestIntended, Map.of());
        if (total(winner) <= total(loser)) {
            return new MisplacementCause(
                    Optional.empty(),
                    "the scheduler scores " + chosen + " and " + bestIntended
                            + " alike, and chance picks the wrong one");
        }
        String plugin = Collections.max(
                winner.keySet(),
                Comparator.comparingLong(name -> winner.getOrDefault(name, 0L) - loser.getOrDefault(name, 0L)));
        return new MisplacementCause(
                Optional.of(plugin),
                "the scheduler's " + plugin + " score puts them on " + chosen + " (" + winner.get(plugin)
                        + " points) rather than " + bestIntended + " (" + loser.getOrDefault(plugin, 0L) + ")");
    }

    /** Names the filter plugin that rejected the most intended nodes. */
    private static MisplacementCause filteredOut(Decision decision, String chosen, Predicate<String> intended) {
        Map<String, List<Map.Entry<String, PluginRejection>>> byPlugin = new TreeMap<>();
        for (Map.Entry<String, PluginRejection> node : decision.rejected().entrySet()) {
            if (intended.test(node.getKey())) {
                byPlugin.computeIfAbsent(node.getValue().plugin(), plugin -> new ArrayList<>())
                        .add(node);
            }
        }
        if (byPlugin.isEmpty()) {
            return new MisplacementCause(
                    Optional.empty(),
                    "the scheduler puts them on " + chosen + " without trying the nodes that the strategy wants");
        }
        Map.Entry<String, PluginRejection> first = Collections.max(
                        byPlugin.values(), Comparator.comparingInt(List::size))
                .get(0);
        PluginRejection rejection = first.getValue();
        return new MisplacementCause(
                Optional.of(rejection.plugin()),
                "the scheduler's " + rejection.plugin() + " filter keeps them off " + first.getKey() + " ("
                        + String.join(", ", rejection.reasons()) + "), so they go to " + chosen);
    }

    private static long total(Map<String, Long> scores) {
        return scores.values().stream().mapToLong(Long::longValue).sum();
    }
}
