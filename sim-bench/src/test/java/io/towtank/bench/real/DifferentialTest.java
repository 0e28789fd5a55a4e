package io.towtank.bench.real;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.bench.real.Comparison.Verdict;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs no real binary: another run of Towtank takes the place of the real one. */
class DifferentialTest {
    private static final String SCENARIO = """
            apiVersion: towtank/v1
            kind: Scenario
            spec:
              duration: 20s
              nodeGroups: [{name: pool, size: 2}]
              steps: [STEP]
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: "c:1"}]}}
            """;

    @TempDir
    Path folder;

    private String declined(String step) throws Exception {
        Path file = Files.writeString(folder.resolve("s.yaml"), SCENARIO.replace("STEP", step));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(printed, true, UTF_8);
        assertThat(Differential.run(new String[] {folder.toString(), file.toString()}, out, out))
                .isEqualTo(4);
        return printed.toString(UTF_8);
    }

    @Test
    void whatTheRealSideCannotPlayIsNamedAndGetsNoAgreement() throws Exception {
        assertThat(declined("{at: 5s, shutdownNode: pool-1}"))
                .contains("s.yaml:6:", "does not play this step", "INCONCLUSIVE");
        assertThat(declined("{at: 5s, patch: {target: pod/p, strategic: {spec: {containers: [{name: c, image: d}]}}}}"))
                .contains("default/pod/p restarts a container");
    }

    private static SimulatedRuns seeds(String step) {
        return new SimulatedRuns(new RealInput(Scenario.parse(SCENARIO.replace("STEP", step))), 40);
    }

    @Test
    void aTieIsChanceAndALostPodIsADifferenceUnlessTheRealRunLagged() {
        SimulatedRuns seeds = seeds("");
        List<Outcome> ties = seeds.outcomes().stream().distinct().toList();
        Outcome lost = seeds("{at: 5s, delete: {target: pod/p}}").outcomes().get(0);

        assertThat(ties)
                .hasSize(2)
                .allMatch(tie -> new Comparison(new RealRun.End(tie, List.of(), 0), seeds).verdict() == Verdict.AGREES);
        assertThat(new Comparison(new RealRun.End(lost, List.of(), 0), seeds).lines())
                .containsSequence("removed pods of default/p", "  real:    c:1", "  Towtank: none (40 of 40 seeds)")
                .last()
                .asString()
                .startsWith("DIFFERS");
        assertThat(new Comparison(new RealRun.End(lost, List.of(), 5 * Times.SECOND), seeds).verdict())
                .isEqualTo(Verdict.INCONCLUSIVE);
    }
}
