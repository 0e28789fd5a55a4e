package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.Docs;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
    private static final long GI = 1L << 30;

    @TempDir
    Path folder;

    /** Plays it as the manual does, and leaves run.html, run.json and run.csv. */
    private Result record(Scenario scenario) throws IOException {
        Play play = scenario.start(7);
        Recording recording = Recording.of(play);
        Result result = play.finish();
        recording.writeHtml(result, folder.resolve("run.html"));
        recording.writeTrace(result, folder.resolve("run.json"));
        recording.writeMetrics(result, folder.resolve("run.csv"));
        return result;
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    /** As {@code seconds,value}. */
    private List<String> rows(String node, String metric) throws IOException {
        String start = "scenario,7," + node + "," + metric + ",";
        return read("run.csv")
                .lines()
                .filter(row -> row.startsWith(start))
                .map(row -> row.substring(start.length()))
                .toList();
    }

    private long peak(String node, String metric) throws IOException {
        return rows(node, metric).stream()
                .mapToLong(row -> Long.parseLong(row.split(",", -1)[1]))
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"max-pods-static-pod-race", "qos-under-pressure", "apply-resets-hpa", "consolidate"})
    void recordingChangesNothing(String name) throws IOException {
        Result plain = Scenario.bundled(name).play(7);

        Result recorded = record(Scenario.bundled(name));

        assertThat(recorded.digest()).isEqualTo(plain.digest());
        assertThat(recorded.warnings()).isEqualTo(plain.warnings());
    }

    @ParameterizedTest
    @ValueSource(strings = {"scheduler, kubelet, controllers", "scheduler, controllers"})
    void aClusterSettlesWhenItWouldThoughItsUsageStillMoves(String components) throws IOException {
        Scenario scenario = Scenario.parse(text(
                POOL + "components: [" + components + "]\nbehaviours: [{selector: app=web, cpu: \"0s=0,20h=1\"}]",
                WEB));

        Result recorded = record(scenario);

        assertThat(recorded.endedAt()).isEqualTo(scenario.play(7).endedAt());
        assertThat(recorded.digest()).isEqualTo(scenario.play(7).digest());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        scheduler, controllers          | totalCpu: '9' | count as 0 without the component kubelet
        """)
    void aDoubtAboutUsageIsToldWhereTheUsageIsShownAndLeavesTheRunAlone(String components, String usage, String doubt)
            throws IOException {
        Scenario scenario = Scenario.parse(text(
                POOL + "components: [" + components + "]\nbehaviours: [{selector: app=web, " + usage + "}]",
                "---\n{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: web}}, spec: {nodeName: pool-1,"
                        + " containers: [{name: c, image: i}]}, status: {phase: Running}}\n"));

        Result recorded = record(scenario);

        assertThat(read("run.html")).contains(doubt);
        assertThat(Report.of(recorded).toText(TextOption.TOP)).containsOnlyOnce(doubt);
        assertThat(recorded.warnings())
                .isEqualTo(scenario.play(7).warnings())
                .isEqualTo(recorded.simulation().warnings())
                .noneMatch(warning -> warning.contains(doubt));
    }

    @Test
    void theManualShowsHowThisTestRecords() throws IOException {
        String example = Docs.block("explaining.md", "java", "Recording");

        assertThat(Files.readString(Path.of("src/test/java/io/towtank/scenarios/report/RecordingTest.java")))
                .containsIgnoringWhitespaces(example);
    }

    @Test
    void theSameRunGivesTheSameFiles() throws IOException {
        record(Scenario.bundled("consolidate"));
        String first = read("run.html") + read("run.json") + read("run.csv");

        record(Scenario.bundled("consolidate"));

        assertThat(first.equals(read("run.html") + read("run.json") + read("run.csv")))
                .isTrue();
    }

    @Test
    void theTableHasARowForEachChange() throws IOException {
        record(Samples.onPool("""
                duration: 3m
                steps: [{at: 1m, scale: {target: deployment/web, replicas: 6}}, {at: 2m, failNode: pool-1}]
                """, WEB));

        assertThat(read("run.csv")).startsWith("scenario,seed,node,metric,seconds,value\r\n");
        assertThat(rows("", "cpu_requested")).containsExactly("0,1500", "60,3000");
        assertThat(rows("pool-1", "memory_used")).endsWith("60," + 2 * GI, "120,0");
        assertThat(rows("", "nodes_ready")).hasSize(2).first().isEqualTo("0,3");
        assertThat(rows("", "pods_failed")).containsExactly("0,0");
    }

    @Test
    void aPeakOfSecondsInAWeekIsKept() throws IOException {
        record(Samples.onPool(
                "duration: 7d\nbehaviours: [{selector: app=web, memory: \"0s=1Gi,5d=2Gi,5d3s=9Gi,5d6s=1Gi,7d=3Gi\"}]",
                WEB));

        assertThat(peak("pool-1", "memory_used")).isEqualTo(9 * GI);
        assertThat(peak("", "memory_used")).isEqualTo(27 * GI);
    }

    @Test
    void thinningKeepsThePeaksTheTroughsAndTheEnd() {
        TimeSeries series = new TimeSeries();

        for (int i = 1; i <= 100_000; i++) {
            series.put(i * 1000L, i == 777 ? 900 : i == 55_555 ? -900 : i % 7 + 1, 48);
        }

        assertThat(series.size()).isBetween(12, 48);
        assertThat(IntStream.range(0, series.size()).mapToObj(i -> series.time(i) + "=" + series.value(i)))
                .contains("1000=2", "777000=900", "55555000=-900", "100000000=6");
    }

    @Test
    void theTraceHasAThreadForEachPodInItsNodesProcess() throws IOException {
        record(Scenario.bundled("max-pods-static-pod-race"));

        List<Fields> events = Json.parse(read("run.json"), "trace").objects("traceEvents");
        Fields node = named(events, "node/node-1");
        Fields pod = named(events, "default/static-web-node-1");

        assertThat(pod.number("pid")).isEqualTo(node.number("pid"));
        assertThat(events.stream()
                        .filter(event -> event.number("tid", 0) == pod.number("tid", -1))
                        .map(event -> event.string("ph") + " " + event.string("name")))
                .containsExactly("M thread_name", "X Not serving", "X Serving", "i Started");
    }

    private static Fields named(List<Fields> events, String name) {
        return events.stream()
                .filter(event -> name.equals(event.object("args").string("name")))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =1", "=\"</script><b>\",1"})
    void aUsersTextStaysText(String name) throws IOException {
        record(Scenario.parse(
                text(POOL, WEB).replace("spec:\n  nodeG", "metadata: {name: '" + name + "'}\nspec:\n  nodeG")));

        assertThat(read("run.csv").lines().skip(1))
                .allMatch(row -> row.startsWith("\"'" + name.replace("\"", "\"\"") + "\",7,"));
        assertThat(read("run.html")).doesNotContain("<b>", "http://", "https://");
        assertThat(named(Json.parse(read("run.json"), "trace").objects("traceEvents"), "cluster: " + name + ", seed 7")
                        .string("name"))
                .isEqualTo("process_name");
    }

    @Test
    void aWriteThatFailsLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("run.html"), "old");

        assertThatThrownBy(() -> new WholeFile(file, OutputKind.REPORT, List.of()).write(out -> {
                    out.write(new byte[100_000]);
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");

        assertThat(file).hasContent("old");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactly(file);
        }
    }

    @Test
    void aNodeHasItsExtendedResourcesWhileItIsReady() throws IOException {
        record(Scenario.parse(text("""
                nodeGroups: [{name: gpu, allocatable: {cpu: "4", memory: 8Gi, nvidia.com/gpu: "2"}}]
                steps: [{at: 1m, failNode: gpu-1}, {at: 10m, recoverNode: gpu-1}]""")));

        assertThat(rows("", "\"nvidia.com/gpu_allocatable\""))
                .map(row -> row.substring(row.indexOf(',') + 1))
                .containsExactly("2", "0", "2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"failNode: pool-1", "failZone: a", "shutdownNode: pool-1", "rebootNode: {node: pool-1, for: 1h}"
            })
    void aPodStopsServingAtTheMomentThatItsNodeDies(String fault) throws IOException {
        record(Samples.onPool("duration: 70s\nsteps: [{at: 1m, " + fault + "}]", WEB));

        assertThat(rows("", "pods_ready")).containsExactly("0,3", "60,2");
    }
}
