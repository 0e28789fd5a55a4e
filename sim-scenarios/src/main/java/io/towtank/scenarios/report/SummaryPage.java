package io.towtank.scenarios.report;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A summary as the top of a page, or as a page of its own. */
public final class SummaryPage {
    private SummaryPage() {}

    public static void write(Summary summary, Path file) throws IOException {
        new WholeFile(file, OutputKind.REPORT, List.of())
                .write(out -> HtmlPage.writeSummary(out, json -> {
                    json.writeFieldName("summary");
                    Json.write(fields(summary).with("wider", true), json);
                }));
    }

    static Fields fields(Summary summary) {
        return Fields.of(
                        "title",
                        summary.title(),
                        "verdict",
                        summary.conclusion().toString())
                .with("headline", summary.headline())
                .with(
                        "troubles",
                        summary.troubles().stream()
                                .map(item -> Fields.of(
                                                "name", item.name(), "text", item.text(), "replay", item.replay())
                                        .with("verdict", item.conclusion().toString()))
                                .toList())
                .with("table", summary.table())
                .with("notes", summary.notes())
                .with("gaps", GapReport.text(summary.gaps(), Style.PLAIN, true))
                .with(
                        "points",
                        summary.points().stream()
                                .map(point -> Fields.of("name", point.name(), "cost", point.costPerHour())
                                        .with("nodes", point.nodes())
                                        .with("down", point.downSeconds())
                                        .with("verdict", point.conclusion().toString()))
                                .toList());
    }
}
