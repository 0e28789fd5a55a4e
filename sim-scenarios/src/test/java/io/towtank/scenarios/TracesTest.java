package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.text;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TracesTest {
    private static final String MAPPING = "name: '${name}', at: '${start}s', requests: {cpu: '${cpu_cores}'}";
    private static final String PLAIN = "name,start,cpu_cores\nb,12000,0.5\na,10,2\n";

    @TempDir
    Path folder;

    private Scenario load(String spec) throws IOException {
        return Scenario.load(Files.writeString(folder.resolve("s.yaml"), text(spec + "\ntiming: {preset: instant}")));
    }

    private Result play(String csv, String mapping) throws IOException {
        Files.writeString(folder.resolve("t.csv"), csv);
        return load(POOL + "arrivals: [{csv: t.csv, " + mapping + "}]").play();
    }

    private static List<String> arrivals(Result result) {
        long start = result.simulation().world().startTime();
        return Samples.pods(result).stream()
                .map(pod -> pod.name() + " " + (pod.meta().creationTime() - start) / Times.SECOND + "s "
                        + pod.spec().requests().cpu() + "m")
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PLAIN,
                "\uFEFFname,start,cpu_cores\r\nb,12000,0.5\r\na,10,2",
                "sep=;\nname;start;cpu_cores\nb;12000;0,5\na;10;2\n",
                "Jobs of May,,\n\nNAME , Start,CPU Cores\n,,\n b ,12000.0, .5\n\na,1E+01,2.00\n,,\n",
                "cpu_cores\tnote\tstart\tname\n500m\t\"x\ny\"\t12 000\tb\n2\t\t10\ta\n",
                "\"name\";\"start\";\"cpu_cores\"\n\"b\";\"12.000,0\";\"0,500\"\nname;start;cpu_cores\na;10;2\n",
                "name,start,cpu_cores,note\nb,12000,0.5,\na,10,2,\"x\ny\" \n\n",
                "name,start,cpu_cores\nb,\"12,000.00\",0.500\na,10,2.000\n"
            })
    void readsATraceHoweverItWasSaved(String csv) throws IOException {
        assertThat(arrivals(play(csv, MAPPING))).containsExactly("a 10s 2000m", "b 12000s 500m");
    }

    @Test
    void readsUtf16() throws IOException {
        Files.writeString(folder.resolve("t.csv"), PLAIN, UTF_16);

        assertThat(arrivals(
                        load(POOL + "arrivals: [{csv: t.csv, " + MAPPING + "}]").play()))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "name,start,cpu_core/a,1,1 | t.csv:1:1: the header lacks a column",
                "name,start,cpu_cores,Start/a,1,1,2 | the column \"start\" twice",
                "name,start,cpu_cores/a,1,0,5 | t.csv:2:1: this row has 4 cells, but the header has 3",
                "name,start,cpu_cores,note/a,1,1,\"big/b,2,1,small/ | t.csv:2:1: a quote in this row is never closed",
                "name,start,cpu_cores/a,5m,1 | t.csv:2:1: the column start: \"5m\" has a unit, and the mapping adds s",
                "name,start,cpu_cores/a,1,1/b,2 | t.csv:3:1: this row has 2 cells",
                "name;start;cpu_cores/a;12.000;1 | t.csv:2:1: the column start: \"12.000\" may have a decimal mark",
                "name,start,cpu_cores/a,\"12,000\",1 | may have a decimal mark",
                "name,start,cpu_cores/a,,1 | the column start: the cell is empty",
                "name,start,cpu_cores/a,soon,1 | is neither a time",
                "name,start,cpu_cores/a,1,-1 | -1 is negative",
                "name,start,cpu_cores/a,1,1/b,1735689600,1 | t.csv:3:1: this is past the limit of 50 years",
                "name,start,cpu_cores/a,1,1/a,2,1 | t.csv:3:1: pods \"a\" already exists",
                "name,start,cpu_cores/A_1,1,1 | t.csv:2:1: Pod \"A_1\" is invalid",
                "id,name,start,cpu_cores/1,a,1,1/Total,b,1,1 | t.csv:3:1: this looks like a row of totals",
                "name,start,cpu_cores | no row follows the header"
            })
    void namesTheCauseOfARefusal(String csv, String message) {
        assertThatThrownBy(() -> play(csv.replace('/', '\n'), MAPPING))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theDecimalMarkSettlesADoubt() throws IOException {
        assertThat(arrivals(play("name;start;cpu_cores\na;12.000;1,250", MAPPING + ", decimalMark: ','")))
                .containsExactly("a 12000s 1250m");
    }

    @Test
    void datesAndEpochSecondsCountFromTheFirstArrival() throws IOException {
        assertThat(arrivals(play("t\n2024-03-01 09:00\n2024-03-01T09:00:30+01:00", "at: '${t}'")))
                .containsExactly("pod-2 0s 0m", "pod-1 3570s 0m");
        assertThat(arrivals(play("t\n1735689600\n1735689660", "at: '${t}s', fromFirst: true")))
                .containsExactly("pod-1 0s 0m", "pod-2 60s 0m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2025/01/03                       | 172800
        2025.1.3                         | 172800
        2025-01-03                       | 172800
        3 Jan 2025                       | 172800
        03-JAN-2025 0:01                 | 172860
        January 3rd, 2025 12:01 AM       | 172860
        Jan 3, 2025, 1:00:05 pm          | 219605
        Fri, 03 Jan 2025 01:00:00 GMT    | 176400
        2025-01-03 01:00:00 +0100 CET    | 172800
        2025-01-03 01:00:00.000+01       | 172800
        03.01.2025 00:00                 | 172800
        13/01/2025                       | 1036800
        1/13/2025                        | 1036800
        """)
    void aDateIsReadInEveryFormThatHasOneMeaning(String date, long seconds) throws IOException {
        assertThat(arrivals(play("t\n2025-01-01 00:00\n\"" + date + "\"", "at: '${t}'")))
                .containsExactly("pod-1 0s 0m", "pod-2 " + seconds + "s 0m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        03/01/2025           | may be 2025-01-03 or 2025-03-01
        30 Feb 2025          | is no date
        3 Mai 2025           | not the English name of a month
        3 Jan 2025 13:00 PM  | from 1 to 12
        3 Jan 2025 08:00 CST | is neither a time
        03-Jan-25            | is neither a time
        """)
    void aDoubtfulDateIsRefused(String date, String message) {
        assertThatThrownBy(() -> play("t\n" + date, "at: '${t}'"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(":2:", date, message);
    }

    @Test
    void aRunLastsAsLongAsItsTrace() throws IOException {
        Result result =
                play("in,out,length\n0,90,\n40,,\n50,,3", "at: '${in}d', until: '${out}d', runFor: '${length}d'");

        assertThat(result.endedAt())
                .isBetween(Duration.ofDays(90), Duration.ofDays(90).plusMinutes(1));
        assertThat(Samples.pods(result)).extracting(Pod::phase).containsExactly(Phase.RUNNING, Phase.SUCCEEDED);
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void nodesComeFromATableToo() throws IOException {
        Files.writeString(folder.resolve("n.csv"), "sn,cpu,gpu,model\nplain,4000,0,\nfast,8000,2,T4\n");
        Result result = load("""
                nodes: [{csv: n.csv, name: '${sn}', allocatable: {cpu: '${cpu}m', nvidia.com/gpu: '${gpu}'}, labels: {model: '${model}'}}]
                arrivals: [{every: 1s, count: 3, requests: {nvidia.com/gpu: 1}}]""").play();

        List<Node> nodes = result.simulation().server().list(Kind.NODE);
        assertThat(nodes).extracting(node -> node.labels().get("model")).containsExactly(null, "T4");
        assertThat(nodes.get(1).allocatable().cpu()).isEqualTo(8000);
        assertThat(Samples.pods(result)).extracting(Pod::nodeName).containsExactly("fast", "fast", "");
    }

    @Test
    void refusesTooManyNodesBeforeMakingAny() throws IOException {
        Files.writeString(folder.resolve("n.csv"), "cpu\n" + "4\n".repeat(100_001));

        assertThatThrownBy(() -> load("nodes: [{csv: n.csv, allocatable: {cpu: '${cpu}'}}]"))
                .hasMessageContaining("n.csv:100002:1: there are more lines than the limit of 100000");
        assertThatThrownBy(() -> load("nodeGroups: [{name: a, size: 60000}, {name: b, size: 60000}]")
                        .play())
                .hasMessageContaining("nodeGroups[1].size: makes more nodes than the limit of 100000");
    }

    @Test
    void theSeedDrawsMomentsSizesAndRunTimes() throws IOException {
        Scenario scenario = load(POOL + "arrivals: [{rate: 20/m, from: 1m, for: 20m, runFor: 1s..5s, sizes:"
                + " [{weight: 3, requests: {cpu: 100m}}, {requests: {cpu: 1}}]}]");
        Result result = scenario.play(1);

        // 400 are expected, give or take 20; of the large ones 100, give or take 10.
        assertThat(Samples.pods(result)).hasSizeBetween(340, 460).allMatch(Pod::isFinished);
        assertThat(arrivals(result)).filteredOn(pod -> pod.endsWith(" 1000m")).hasSizeBetween(70, 130);
        assertThat(result.endedAt()).isBetween(Duration.ofMinutes(20), Duration.ofMinutes(22));
        assertThat(scenario.play(1).digest()).isEqualTo(result.digest());
        assertThat(arrivals(scenario.play(2))).isNotEqualTo(arrivals(result));
    }

    @Test
    void arrivalsOverAQuotaAreDropped() {
        Result result = Samples.play(
                "arrivals: [{every: 1s, from: 1s, count: 5}]",
                Samples.document(
                        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 2}}}"));

        assertThat(Samples.pods(result)).hasSize(2);
        assertThat(result.warnings()).singleElement().asString().contains("arrivals over a quota are dropped");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{rate: 1/s} | needs an end",
                "{count: 1} | needs one of csv, rate and every",
                "{rate: fast, count: 1} | is not a rate",
                "{every: 0s, for: 1s} | more pods than the limit",
                "{rate: 1000/s, for: 30d, runFor: 1s} | more pods than the limit",
                "{csv: none.csv, at: '${t}'} | there is no file"
            })
    void refusesAMappingThatCannotWork(String source, String message) {
        assertThatThrownBy(() -> load("arrivals: [" + source + "]"))
                .hasMessageContaining("s.yaml:4:")
                .hasMessageContaining(message);
    }

    @Test
    void aTimeMayBeSpreadOverSeveralColumns() throws IOException {
        assertThat(arrivals(play("day,h,m\n2025-01-01,08,00\n2025-01-01,08,05", "at: '${day} ${h}:${m}'")))
                .containsExactly("pod-1 0s 0m", "pod-2 300s 0m");
        assertThat(arrivals(play("m,rest\n1,05", "at: '${m}.${rest}m'"))).containsExactly("pod-1 63s 0m");
    }

    @Test
    void aColumnInTheSpecThatAllPodsShareIsRefused() {
        assertThatThrownBy(() -> play(PLAIN, MAPPING + ", spec: {schedulerName: '${name}'}"))
                .hasMessageContaining("spec.schedulerName: names a column");
        assertThatThrownBy(() -> play(PLAIN, MAPPING + ", spec: {tolerations: [{key: a, value: '${name}'}]}"))
                .hasMessageContaining("tolerations[0].value: names a column");
    }

    @Test
    void aMappingMayMakeACellsUnitBinary() throws IOException {
        Result result = play("mem\n512M", "requests: {memory: '${mem}i'}");

        assertThat(Samples.pods(result).get(0).spec().requests().memory()).isEqualTo(512L << 20);
    }

    @Test
    void aSignalsRowWithoutDataIsLeftOutWhateverUnitTheMappingAdds() throws IOException {
        Files.writeString(folder.resolve("q.csv"), "t,v\n0,NaN\n");

        assertThatThrownBy(() -> load("signals: {q: {csv: q.csv, at: '${t}s', value: '${v}k'}}"))
                .hasMessageContaining("no row has a value");
    }

    @Test
    void anArrivalForAnotherSchedulerIsAGap() {
        Result result = Samples.play("""
                arrivals: [{every: 1s, count: 1, spec: {schedulerName: volcano}}]
                invariants: [max-pending=1m]""");

        assertThat(result.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    2025-01-01 08:10 | at: '${t}'                   | 600
    1735719000       | at: '${t}s'                  | 600
    2025-01-01 08:10 | at: '${t}', fromFirst: true  | 0
    30               | at: '${t}s'                  | 30
    """)
    void allDatedFilesShareOneClock(String time, String mapping, int seconds) throws IOException {
        Files.writeString(folder.resolve("late.csv"), "t\n" + time);
        Files.writeString(folder.resolve("early.csv"), "t\n2025-01-01 08:00");

        assertThat(arrivals(load(POOL + "arrivals: [{csv: late.csv, " + mapping + "}, {csv: early.csv, at: '${t}'}]")
                        .play()))
                .containsExactlyInAnyOrder("pod-1 " + seconds + "s 0m", "pod2-1 0s 0m");
    }

    @Test
    void aTraceCountsFromAnEarlierSignalAndMustBeginWithinTheRun() throws IOException {
        Files.writeString(folder.resolve("t.csv"), "t\n2025-01-01 08:10");
        Files.writeString(folder.resolve("q.csv"), "t,v\n2025-01-01 08:00,1");
        String spec =
                POOL + "arrivals: [{csv: t.csv, at: '${t}'}]\nsignals: {q: {csv: q.csv, at: '${t}', value: '${v}'}}";

        assertThat(arrivals(load(spec).play())).containsExactly("pod-1 600s 0m");
        assertThatThrownBy(() -> load(spec + "\nduration: 5m"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("s.yaml:5:", "after that of q.csv", "fromFirst");
    }

    private static final String NIGHTLY = Samples.document("""
            {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 3 * * *", jobTemplate:
              {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}}}""");

    private Result nightOfATrace(String spec, String... documents) throws IOException {
        Files.writeString(folder.resolve("t.csv"), "t\n2024-03-01 02:58");
        String night =
                "duration: 5m\narrivals: [{csv: t.csv, at: '${t}'}]\nsteps: [{at: end, expect: {pods: {}, count: 2}}]\n";
        return Scenario.load(Files.writeString(folder.resolve("s.yaml"), Samples.text(POOL + night + spec, documents)))
                .play();
    }

    @Test
    void schedulesRunByTheDatesOfATraceUnlessAStartTimeIsGiven() throws IOException {
        assertThat(nightOfATrace("", NIGHTLY).conclusion()).isEqualTo(Conclusion.PASSED);
        assertThat(nightOfATrace("startTime: 2025-01-01T12:00:00Z", NIGHTLY).conclusion())
                .isEqualTo(Conclusion.FAILED);
    }

    @Test
    void aScheduleIsAGapWhereADumpAndATraceDisagreeOnTheTime() throws IOException {
        String dumped = NIGHTLY.replace("name: nightly", "name: nightly, creationTimestamp: '2024-03-08T12:00:00Z'");
        Result result = nightOfATrace("", dumped);

        assertThat(result.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(result.gaps()).extracting(ListedGap::code).containsExactly("trace-clock");
        assertThat(nightOfATrace("startTime: 2024-03-15T02:58:00Z", dumped).gaps())
                .isEmpty();
    }
}
