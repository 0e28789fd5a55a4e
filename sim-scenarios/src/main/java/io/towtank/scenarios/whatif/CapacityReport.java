package io.towtank.scenarios.whatif;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** What {@code towtank capacity} prints. */
final class CapacityReport {
    private CapacityReport() {}

    /** The nodes that take the most, what stops the next pod, the warnings and the count. */
    static String text(Capacity capacity, TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        Table table = new Table().row("NODE", "PODS");
        capacity.byNodeInModel().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(everything ? Long.MAX_VALUE : Answers.MOST_ROWS)
                .forEach(node -> table.row(node.getKey(), node.getValue().toString()));
        int hidden = everything ? 0 : capacity.byNodeInModel().size() - Answers.MOST_ROWS;
        return style.bold(capacity.fitsInModel() + " more " + (capacity.fitsInModel() == 1 ? "pod" : "pods") + " of "
                        + capacity.workload() + (capacity.fitsInModel() == 1 ? " fits." : " fit."))
                + "\n" + Style.safe("The next: " + capacity.why()) + "\n"
                + (capacity.fitsInModel() == 0 ? "" : "\n" + table)
                + style.hiddenRows(hidden, "nodes")
                + Answers.caveats(capacity.warnings(), capacity.gaps(), style, everything)
                + (capacity.conclusion().isClear()
                        ? ""
                        : "\n" + GapReport.inconclusive(capacity.gaps(), "this count", style) + "\n");
    }

    /** One JSON object, without a line break. */
    static String json(Capacity capacity, Fields head) {
        List<Fields> nodes = new ArrayList<>();
        capacity.byNodeInModel().forEach((node, pods) -> nodes.add(Fields.of("name", node, "pods", pods)));
        return Json.text(Fields.builder()
                .putAll(head)
                .putAll(Answers.verdict(capacity.conclusion(), capacity.gaps()))
                .put("workload", capacity.workload())
                .put("fits", capacity.fitsInModel())
                .put("why", capacity.why())
                .put("nodes", nodes)
                .put("warnings", capacity.warnings())
                .build());
    }
}
