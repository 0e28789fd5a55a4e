package io.towtank.scenarios.change;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Summary;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** What {@code towtank check} prints. */
final class ReviewReport {
    private static final double GIBIBYTE = 1 << 30;

    private ReviewReport() {}

    static Summary summary(ChangeReview review) {
        ChangeReview.Subject subject = review.subject;
        List<Summary.Item> items = new ArrayList<>();
        review.conclusiveFindings().forEach(finding -> items.add(item(finding, Conclusion.FAILED, subject.runs())));
        review.doubted().forEach(finding -> items.add(item(finding, Conclusion.INCONCLUSIVE, subject.runs())));
        List<String> notes = new ArrayList<>();
        if (!review.isRefused()) {
            notes.add("The change creates " + subject.created() + " and changes " + subject.changed()
                    + (subject.changed() == 1 ? " object." : " objects."));
            notes.add(footprints(review.before(), review.after()));
        }
        notes.addAll(GapReport.notes(review.warnings(), review.gaps()));
        // These come last, so that a long list pushes no warning out of sight.
        for (Finding finding : review.accepted()) {
            Summary.Item item = item(finding, Conclusion.PASSED, subject.runs());
            notes.add("Accepted: " + item.name() + ": " + item.text().replace("\n", "; "));
        }
        return Summary.of(
                "check " + subject.scenario().name(),
                review.conclusion(),
                headline(review),
                items,
                notes,
                review.gaps());
    }

    private static String headline(ChangeReview review) {
        int count = review.conclusiveFindings().size();
        return switch (review.conclusion()) {
            case FAILED -> "The change has " + count + (count == 1 ? " finding." : " findings.");
            case INCONCLUSIVE -> GapReport.headline(review.gaps());
            case PASSED, UNCHECKED ->
                "The change makes nothing worse" + (review.accepted().isEmpty() ? "" : " but what you have accepted")
                        + ", with the " + review.subject.seeds() + ".";
        };
    }

    private static Summary.Item item(Finding finding, Conclusion conclusion, int runs) {
        boolean isChance = finding.runs() < runs && !finding.code().matches("not-survived|unknown-field");
        return new Summary.Item(
                finding.object() + " [" + finding.code() + "]",
                conclusion,
                finding.text() + (isChance ? "\nin " + finding.runs() + " of " + runs + " runs" : ""),
                finding.replay());
    }

    private static String footprints(Footprint before, Footprint after) {
        boolean priced = before.costPerHour() > 0 || after.costPerHour() > 0;
        return "Nodes: " + fromTo(before.nodes(), after.nodes()) + "."
                + (priced ? " Cost an hour: " + fromTo(before.costPerHour(), after.costPerHour()) + "." : "")
                + " Requested cores: " + fromTo(before.cpu(), after.cpu()) + "."
                + " Requested GiB: " + fromTo(before.memory() / GIBIBYTE, after.memory() / GIBIBYTE) + ".";
    }

    private static String fromTo(double before, double after) {
        return digits(before).equals(digits(after))
                ? digits(after) + ", as before"
                : digits(before) + " to " + digits(after);
    }

    private static String digits(double value) {
        return BigDecimal.valueOf(value)
                .setScale(3, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    static String json(ChangeReview review) {
        ChangeReview.Subject subject = review.subject;
        return Json.text(Fields.of("apiVersion", "towtank/v1", "kind", "ChangeReview")
                .with("file", subject.scenario().file())
                .with("scenario", subject.scenario().name())
                .with("seeds", subject.seeds().range())
                .with("runs", subject.runs())
                .with("verdict", review.conclusion().toString())
                .with("passed", review.passed())
                .with(
                        "findings",
                        review.conclusiveFindings().stream()
                                .map(ReviewReport::fields)
                                .toList())
                .with(
                        "doubted",
                        review.doubted().stream().map(ReviewReport::fields).toList())
                .with(
                        "accepted",
                        review.accepted().stream().map(ReviewReport::fields).toList())
                .with("created", subject.created())
                .with("changed", subject.changed())
                .with("before", fields(review.before()))
                .with("after", fields(review.after()))
                .with("gaps", GapReport.json(review.gaps()))
                .with("warnings", review.warnings()));
    }

    private static Fields fields(Finding finding) {
        return Fields.of("code", finding.code(), "object", finding.object(), "text", finding.text())
                .with("seed", finding.seed())
                .with("runs", finding.runs())
                .with("replay", finding.replay().isEmpty() ? Fields.NULL : finding.replay());
    }

    private static Fields fields(Footprint size) {
        return Fields.of(
                "nodes", size.nodes(), "costPerHour", size.costPerHour(), "cpu", size.cpu(), "memory", size.memory());
    }
}
