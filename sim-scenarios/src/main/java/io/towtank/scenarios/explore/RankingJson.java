package io.towtank.scenarios.explore;

import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.explore.MeasureCollector.Measurements;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.script.Setting;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A ranking as JSON. That of a shard also holds each of its runs, from which it is read back. */
final class RankingJson {
    private static final String KIND = "Ranking";

    private RankingJson() {}

    static String write(Ranking ranking) {
        Ranker ranker = ranking.ranker;
        Fields all = ranker.input
                .head(KIND)
                .with("runs", ranker.input.seeds().count())
                .with("verdict", ranking.conclusion().toString())
                .with("passed", ranking.conclusion().isClear())
                .with(
                        "best",
                        ranking.best()
                                .<Object>map(best -> Fields.from(best.values()))
                                .orElse(Fields.NULL))
                .with("gaps", GapReport.json(ranking.gaps()))
                .with(
                        "variants",
                        ranking.variants().stream().map(RankingJson::json).toList())
                .with("warnings", ranker.warnings());
        return Json.text(
                ranker.input.seeds().shards() == 1
                        ? all
                        : all.with(
                                "cells",
                                IntStream.range(0, ranker.cells.size())
                                        .mapToObj(index -> cell(ranker, index))
                                        .toList()));
    }

    private static Fields json(Ranking.Variant variant) {
        return Fields.of(
                        "values",
                        Fields.from(variant.values()),
                        "verdict",
                        variant.conclusion().toString())
                .with("costPerHour", variant.costPerHour())
                .with("nodes", variant.nodes())
                .with("measures", ComparisonJson.json(variant.measures()))
                .with("failed", ComparisonJson.json(variant.failedChecks()));
    }

    private static Fields cell(Ranker ranker, int index) {
        Grid.Cell cell = ranker.cells.get(index);
        return Fields.of(
                        "settings",
                        cell.settings().stream().map(Setting::toString).toList(),
                        "replay",
                        cell.replay())
                .with(
                        "runs",
                        ranker.readings.stream()
                                .map(runs -> json(runs.get(index)))
                                .toList());
    }

    private static Fields json(Measurements run) {
        Fields.Builder values = Fields.builder();
        for (Measure measure : Measure.values()) {
            double value = run.value(measure);
            values.put(measure.key, Double.isNaN(value) ? null : value);
        }
        return Fields.of("values", values.build(), "verdict", run.conclusion().toString())
                .with("passed", run.conclusion().isClear())
                .with("endsShort", run.endsShort())
                .withUnlessZero("off", run.off())
                .withUnlessZero("failed", run.failedChecks())
                .withUnlessZero("warnings", run.warnings())
                .withUnlessZero("gaps", GapReport.json(run.gaps()));
    }

    static Ranker read(String text, String origin) {
        Input json = Input.of(Json.parse(text, origin), origin);
        if (!json.get("kind").string("").equals(KIND) || !json.has("cells")) {
            throw json.error("is not what compare --vary --shard -o json writes");
        }
        SweepInput input = SweepInput.read(json);
        List<Input> cells = json.get("cells").elements();
        List<List<Input>> runs =
                cells.stream().map(cell -> cell.get("runs").elements()).toList();
        if (runs.isEmpty()
                || runs.stream().anyMatch(each -> each.size() != input.seeds().count())) {
            throw json.error("its runs do not add up to its seeds");
        }
        Ranker ranker = new Ranker(input, cells.stream().map(RankingJson::cell).toList());
        IntStream.range(0, input.seeds().count())
                .forEach(index -> ranker.add(runs.stream()
                        .map(each -> run(each.get(index), input.seeds().get(index)))
                        .toList()));
        return ranker;
    }

    private static Grid.Cell cell(Input cell) {
        return new Grid.Cell(
                cell.get("settings").elements().stream()
                        .map(each ->
                                each.parsed(() -> Setting.parse(each.string()).get(0)))
                        .toList(),
                cell.get("replay").string());
    }

    private static Measurements run(Input run, long seed) {
        return new Measurements(
                seed,
                Stream.of(Measure.values())
                        .map(measure -> run.get("values").get(measure.key).or(Double.NaN, Input::decimal))
                        .toList(),
                run.get("failed").strings(),
                run.get("warnings").strings(),
                ExplorationJson.conclusion(run),
                GapReport.read(run.get("gaps")),
                run.get("endsShort").bool(),
                run.get("off").strings());
    }
}
