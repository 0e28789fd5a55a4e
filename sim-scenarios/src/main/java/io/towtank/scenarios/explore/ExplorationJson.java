package io.towtank.scenarios.explore;

import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.explore.Exploration.Failure;
import io.towtank.scenarios.explore.Exploration.Outcome;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.support.Seeds;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An exploration as JSON, and back. */
final class ExplorationJson {
    private static final String KIND = "Exploration";

    private ExplorationJson() {}

    static String write(Exploration exploration) {
        SweepInput subject = exploration.subject;
        return Json.text(subject.head(KIND)
                .with("runs", exploration.runs())
                .with("verdict", exploration.conclusion().toString())
                .with("passed", exploration.passed())
                .with("gaps", GapReport.json(exploration.gaps()))
                .with("digest", HexFormat.of().toHexDigits(exploration.totals.digest()))
                .with(
                        "replay",
                        exploration.replayCommand().map(Object.class::cast).orElse(Fields.NULL))
                .with(
                        "failed",
                        exploration.failures().stream()
                                .map(each -> Fields.of(
                                        "seed",
                                        each.seed(),
                                        "verdict",
                                        each.conclusion().toString(),
                                        "failure",
                                        each.text()))
                                .toList())
                .with(
                        "outcomes",
                        exploration.outcomes().stream()
                                .map(each -> outcome(each, exploration))
                                .toList())
                .with(
                        "warnings",
                        exploration.warnings().stream()
                                .map(ExplorationJson::warning)
                                .toList()));
    }

    private static Fields outcome(Outcome outcome, Exploration all) {
        return Fields.of("count", outcome.count())
                .with(
                        "share",
                        all.subject.hunted() ? Fields.NULL : Estimate.rounded((double) outcome.count() / all.runs()))
                .with("firstSeed", outcome.firstSeed())
                .with("verdict", outcome.conclusion().toString())
                .with("passed", outcome.passed())
                .with("summary", outcome.summary());
    }

    static Fields warning(Warning warning) {
        return Fields.of("firstSeed", warning.firstSeed(), "text", warning.text());
    }

    static Exploration read(String text, String origin) {
        Input json = Input.of(Json.parse(text, origin), origin);
        if (!json.get("kind").string("").equals(KIND)) {
            throw json.error("is not what explore -o json writes");
        }
        SweepInput subject = SweepInput.read(json);
        Seeds seeds = subject.seeds();
        RunTotals totals = totals(json, seeds.count());
        int failed = totals.outcomes().stream()
                .mapToInt(outcome -> outcome.passed() ? 0 : outcome.count())
                .sum();
        if (totals.runs() != seeds.count() || failed != totals.failures().size()) {
            throw json.error("its outcomes do not add up to its seeds and its failures");
        }
        return new Exploration(subject, totals);
    }

    /** The shards of release 1.0.0 have only {@code passed}. */
    static Conclusion conclusion(Input outcome) {
        return conclusion(outcome, outcome.get("passed").bool() ? Conclusion.PASSED : Conclusion.FAILED);
    }

    private static Conclusion conclusion(Input judged, Conclusion otherwise) {
        List<String> words =
                Stream.of(Conclusion.values()).map(Conclusion::toString).toList();
        return judged.get("verdict")
                .or(
                        otherwise,
                        word -> Conclusion.valueOf(word.oneOf("verdict", words).toUpperCase(Locale.ROOT)));
    }

    private static RunTotals totals(Input json, int runs) {
        RunTotals totals = new RunTotals();
        for (Input each : json.get("failed").elements()) {
            totals.add(new Failure(
                    each.get("seed").number(),
                    conclusion(each, Conclusion.FAILED),
                    each.get("failure").string()));
        }
        for (Input each : json.get("outcomes").elements()) {
            totals.add(new Outcome(
                    each.get("count").integer(1, runs),
                    each.get("firstSeed").number(),
                    conclusion(each),
                    each.get("summary").string()));
        }
        for (Input each : json.get("warnings").elements()) {
            totals.add(
                    new Warning(each.get("firstSeed").number(), each.get("text").string()));
        }
        totals.addGaps(GapReport.read(json.get("gaps")));
        Input digest = json.get("digest");
        if (!digest.string().matches("[0-9a-f]{16}")) {
            throw digest.error("is not 16 hexadecimal digits");
        }
        totals.addDigest(HexFormat.fromHexDigitsToLong(digest.string()));
        return totals;
    }
}
