package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.cli.Towtank;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.report.format.JsonReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeterminismTest {
    private static final int THREADS = 8;
    private static final String ANY_NODE = "selector: kubernetes.io/os, pick: 1";
    private static final List<String> ACTIONS = List.of(
            "failNode: {" + ANY_NODE + "}",
            "recoverNode: {" + ANY_NODE + "}",
            "drain: {" + ANY_NODE + "}",
            "setCondition: {type: DiskPressure, " + ANY_NODE + "}",
            "addStaticPod: {pod: " + Samples.pod("static", "") + ", " + ANY_NODE + "}",
            "scale: {target: deploy/web, replicas: 12}",
            "restart: {target: deploy/web}",
            "evict: {target: pod, selector: app=web, pick: 2}",
            "behaviours: {selector: app=web, runFor: 20s..2m, exitCode: 1}",
            "behaviours: {selector: app=web, memory: \"0s=1Gi,5m=9Gi\"}",
            "stopComponent: scheduler",
            "startComponent: scheduler",
            "expect: {pods: {selector: app=web, ready: true}, count: 3}");

    private static String scenario(int nodes, int maxPods, List<String> actions) {
        String spec = """
            description: Größe İı
            duration: 15m
            nodeGroups: [{name: pool, size: %s, zones: [a, b], price: 0.3, kubelet: {maxPods: %s}}]
            steps:
            """.formatted(nodes, maxPods);
        for (String action : actions) {
            spec += "- {at: 0s..8m, " + action + "}\n";
        }
        return Samples.text(spec, Samples.WEB);
    }

    private static String json(Result result) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        JsonReport.write(result, out);
        return out.toString(StandardCharsets.UTF_8);
    }

    @Provide
    Arbitrary<String> scenarios() {
        return Combinators.combine(
                        Arbitraries.integers().between(1, 6),
                        Arbitraries.integers().between(2, 8),
                        Arbitraries.of(ACTIONS).list().ofMaxSize(10))
                .as(DeterminismTest::scenario);
    }

    @Property(tries = 15, seed = "106946")
    void eightThreadsAtOnceGiveTheBytesOfOneAlone(@ForAll("scenarios") String text, @ForAll long seed)
            throws Exception {
        String alone = json(Scenario.parse(text).withDecisions().play(seed));
        Scenario shared = Scenario.parse(text).withDecisions();
        Callable<String> run = () -> json(shared.play(seed));
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<String> each : pool.invokeAll(Collections.nCopies(THREADS, run))) {
                assertThat(each.get()).isEqualTo(alone);
            }
        } finally {
            pool.shutdown();
        }
    }

    @ParameterizedTest
    @CsvSource({"tr, TR, Asia/Kathmandu, json", "ar, EG, Pacific/Chatham, text"})
    void aFreshJvmInAnotherPlaceGivesTheSameBytes(
            String language, String country, String zone, String format, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("all.yaml"), scenario(5, 4, ACTIONS));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.language=" + language,
                "-Duser.country=" + country,
                "-Duser.timezone=" + zone,
                "-Dfile.encoding=ISO-8859-1"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Towtank.class.getName()));
        command.addAll(List.of("run", file.toString(), "--explain", "--seed", "5", "-o", format));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        Result here = Scenario.load(file).withDecisions().play(5);

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo(format.equals("json") ? json(here) : Report.of(here).toText());
        assertThat(process.waitFor()).isEqualTo(here.passed() ? 0 : 1);
    }
}
