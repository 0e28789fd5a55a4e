package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.ScalingSamples.QUEUE;
import static io.towtank.scenarios.ScalingSamples.codes;
import static io.towtank.scenarios.ScalingSamples.hpa;
import static io.towtank.scenarios.ScalingSamples.sizeAt;
import static io.towtank.scenarios.ScalingSamples.sizes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.signal.Signal;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignalsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            External | external | AverageValue, averageValue: 10 | 55 | 6
            External | external | AverageValue, averageValue: 10 | 32 | 3
            External | external | Value, value: 10               | 15 | 5
            Object   | object   | Value, value: 10               | 10.5 | 3
            Object   | object   | AverageValue, averageValue: 500m | 2.2 | 5
            Pods     | pods     | AverageValue, averageValue: 10 | 55 | 6
            """)
    void aSignalDrivesEachTypeOfMetric(String type, String field, String target, String value, int size) {
        String described = type.equals("Object") ? "describedObject: {kind: Service, name: web}, " : "";
        String metric =
                "{type: %s, %s: {%smetric: {name: q}, target: {type: %s}}}".formatted(type, field, described, target);
        assertThat(sizes(onPool("signals: {q: " + value + "}", WEB, hpa(metric, "")), "14s", "16s"))
                .containsExactly(3, size);
    }

    @Test
    void aSignalForOneAutoscalerComesBeforeTheOneForAll() {
        assertThat(sizes(onPool("signals: {q: 40, default/web/q: 50}", WEB, hpa(QUEUE, "")), "1m"))
                .containsExactly(5);
    }

    @Test
    void theLineThatTheGapGivesClosesItAndKeepsTheSize() {
        Result without = play("", WEB, hpa(QUEUE, ""));
        assertThat(codes(without)).containsExactly("hpa-metric");
        String text = without.gaps().get(0).text();
        Result with = play(text.substring(text.indexOf("signals:")), WEB, hpa(QUEUE, ""));
        assertThat(codes(with)).isEmpty();
        assertThat(Samples.pods(with)).hasSize(3);
    }

    @Test
    void aFlatSignalLetsTheClusterSettle() {
        Simulation sim = onPool("signals: {q: {curve: '0s=50,1h=50', repeat: 24h}}", WEB, hpa(QUEUE, ""))
                .start(1)
                .simulation();
        assertThat(sim.runUntilSettled(Duration.ofMinutes(10))).isTrue();
    }

    @Test
    void aCurveRepeatsDailyInJavaToo() {
        Simulation sim = Simulation.builder()
                .add(WEB + hpa(QUEUE, ""))
                .with(Signal.of("q", "8h=10,8h=60,18h=60,18h=10").repeatingEvery(Duration.ofDays(1)))
                .build();
        assertThat(Stream.of("7h", "9h", "19h", "55h", "57h").map(time -> sizeAt(sim, time)))
                .containsExactly(1, 6, 1, 1, 6);
        assertThatThrownBy(() -> Signal.of("q", "0s=1,25h=2").repeatingEvery(Duration.ofDays(1)))
                .hasMessageContaining("has a later point");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 11})
    void aLossStrikesAtThePeakAndHoldsItWhateverTheFirstSize(int replicas) {
        Scenario scenario = onPool(
                "signals: {q: '1h=10,1h=90,62m=90,62m=10'}",
                WEB.replace("replicas: 3", "replicas: " + replicas),
                hpa(QUEUE, ""));
        Survival survival = WhatIf.of(scenario).survive("zone");
        assertThat(survival.at()).isBetween(Duration.ofMinutes(60), Duration.ofMinutes(62));
        assertThat(survival.losses().get(0).workloads().get(0).readyAfter()).isEqualTo(9);
    }

    @Test
    void aDashboardsExportIsReadFromItsEarliestRow(@TempDir Path folder) throws IOException {
        Path csv = folder.resolve("q.csv");
        Files.writeString(
                csv,
                "sep=;\nTime;Queue\n2025-03-01 09:00:00;0,06 K\n2025-03-01 08:30:00;\n2025-03-01 08:40:00;NaN\n2025-03-01 08:00:00;20\n");
        Path file = Files.writeString(
                folder.resolve("s.yaml"),
                Samples.text("signals: {q: {csv: q.csv, at: '${Time}', value: '${Queue}'}}", WEB, hpa(QUEUE, "")));
        assertThat(sizes(Scenario.load(file), "30m", "2h")).containsExactly(4, 6);

        Files.writeString(csv, "Time,Queue\n2025-03-01 09:00:00,1\n2025-03-01 09:00:00,2\n");
        assertThatThrownBy(() -> Scenario.load(file))
                .hasMessageContaining("q.csv:3")
                .hasMessageContaining("another value");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ''              | 2 | 2 | 6
    repeat: 3h      | 6 | 2 | 6
    fromFirst: true | 2 | 6 | 6
    """)
    void aLaterExportKeepsItsDistance(String more, int first, int second, int third, @TempDir Path folder)
            throws IOException {
        Scenario scenario = withLaterExport(folder, more);

        assertThat(sizes(scenario, "30m", "90m", "150m")).containsExactly(first, second, third);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "repeat: 3h"})
    void aLossFindsThePeakOfALaterExport(String more, @TempDir Path folder) throws IOException {
        Survival survival = WhatIf.of(withLaterExport(folder, more)).survive("zone");

        assertThat(survival.losses().get(0).workloads().get(0).readyAfter()).isEqualTo(6);
    }

    /** The signal q begins an hour after time 0, and rises an hour after that. */
    private static Scenario withLaterExport(Path folder, String more) throws IOException {
        Files.writeString(folder.resolve("other.csv"), "t,v\n2025-03-01 08:00,1");
        Files.writeString(
                folder.resolve("q.csv"), "t,v\n2025-03-01 09:00,20\n2025-03-01 09:59,20\n2025-03-01 10:00,60");
        String columns = "at: '${t}', value: '${v}', ";
        String signals = "signals: {other: {" + columns + "csv: other.csv}, q: {csv: q.csv, " + columns + more + "}}";
        return Scenario.load(
                Files.writeString(folder.resolve("s.yaml"), Samples.text(Samples.POOL + signals, WEB, hpa(QUEUE, ""))));
    }
}
