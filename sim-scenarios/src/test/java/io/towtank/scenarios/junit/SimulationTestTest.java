package io.towtank.scenarios.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class SimulationTestTest {
    /** Run only through the test kit: some of these fail on purpose. */
    static class Samples {
        @BeforeEach
        void addPod(Simulation sim) {
            assertThat(sim.pods("app=fresh")).isEmpty();
            sim.apply(Workload.pod("fresh").nodeSelector("no", "where"));
        }

        @SimulationTest(seeds = 40)
        void failsForSeedThree(Simulation sim, Play play) {
            assertThat(play.simulation()).isSameAs(sim);
            assertThat(sim.pods("app=fresh")).hasSize(1);
            assertThat(sim.seed()).isNotEqualTo(3);
        }

        @SimulationTest(scenario = "pending-without-scheduler")
        void breaksItsScenario(Simulation sim) {
            sim.startComponent("scheduler");
            sim.runFor(Duration.ofHours(1));
        }
    }

    private static Events run(String method, Map<String, String> configuration) {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameters(configuration)
                .selectors(selectMethod(
                        Samples.class,
                        Arrays.stream(Samples.class.getDeclaredMethods())
                                .filter(each -> each.getName().equals(method))
                                .findFirst()
                                .orElseThrow()))
                .execute()
                .testEvents();
    }

    private static List<String> failures(Events events) {
        return events.failed().stream()
                .map(event -> event.getTestDescriptor().getDisplayName() + ": "
                        + event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow()
                                .getMessage())
                .toList();
    }

    @Test
    void eachSeedHasItsOwnSimulationAlsoInParallel() {
        Events events = run(
                "failsForSeedThree",
                Map.of(
                        "junit.jupiter.execution.parallel.enabled", "true",
                        "junit.jupiter.execution.parallel.mode.default", "concurrent"));

        assertThat(events.succeeded().count()).isEqualTo(39);
        assertThat(failures(events))
                .singleElement()
                .asString()
                .startsWith("seed 3: ")
                .contains("-Dtowtank.seed=3");
    }

    @Test
    void oneSeedIsReplayedAlone() {
        Events events = run("failsForSeedThree", Map.of("towtank.seed", "3"));

        assertThat(events.started().count()).isEqualTo(1);
        assertThat(failures(events)).hasSize(1);
    }

    @Test
    void aFailedCheckOfTheScenarioFailsTheTest() {
        assertThat(failures(run("breaksItsScenario", Map.of())))
                .singleElement()
                .asString()
                .contains("pending-without-scheduler", "expected");
    }

    @ParameterizedTest
    @ScenarioSource({"max-pods-static-pod-race", "pending-without-scheduler"})
    void scenariosFeedAParameterizedTest(Scenario scenario) {
        assertThat(scenario.play().failures()).isEmpty();
    }
}
