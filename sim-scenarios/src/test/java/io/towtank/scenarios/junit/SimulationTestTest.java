package io.towtank.scenarios.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.assertj.SimulationAssert;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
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

        @SimulationTest(scenario = "src/test/resources/io/towtank/scenarios/junit/never-served.yaml")
        void holdsOnlyAsNothingServed(Simulation sim) {
            sim.delete("pod/fresh");
            sim.runFor(Duration.ofMinutes(1));
        }

        @SimulationTest
        void failsBesideAGap(Simulation sim) {
            sim.apply("{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}");
            assertThat(sim.pods("cnpg.io/cluster=db")).hasSize(3);
        }

        @SimulationTest
        void failsWhateverTheGap(Simulation sim) {
            sim.apply("{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}");
            SimulationAssert.assertThat(sim)
                    .eventually(
                            Duration.ofMinutes(1), it -> it.pods("app=fresh").areReady());
        }

        @SimulationTest(scenario = "pending-without-scheduler")
        void breaksItsScenario(Simulation sim) {
            sim.startComponent("scheduler");
            sim.runFor(Duration.ofHours(1));
        }
    }

    /** Run only through the test kit. */
    static class FailsAroundTheTest {
        @BeforeEach
        void failForSeedOne(Simulation sim) {
            assertThat(sim.seed()).isNotEqualTo(1);
        }

        @AfterEach
        void failForSeedTwo(Simulation sim) {
            assertThat(sim.seed()).isNotEqualTo(2);
        }

        @SimulationTest(seeds = 3)
        void hasNoPods(Simulation sim) {
            assertThat(sim.pods()).isEmpty();
        }
    }

    /** Run only through the test kit. */
    static class Configured {
        final List<String> calls = new ArrayList<>();

        @BeforeSimulation
        void preferTheLastNode(SimulationBuilder builder) {
            calls.add("outer");
            builder.with(NodeGroup.named("pool").size(9).build())
                    .with(PluginFactory.score("Last", (pod, node) -> node.name().equals("pool-9") ? 100 : 0));
        }

        @Nested
        class Inner {
            @BeforeSimulation
            void addPod(SimulationBuilder builder) {
                calls.add("inner");
                builder.add(Workload.pod("p"));
            }

            @BeforeEach
            void comesLast() {
                calls.add("each");
            }

            @SimulationTest(seeds = 3)
            void hasThePluginAndThePod(Simulation sim) {
                sim.runUntilSettled();
                assertThat(sim.pod("p").getSpec().getNodeName()).isEqualTo("pool-9");
                assertThat(calls).containsExactly("outer", "inner", "each");
            }
        }

        @Nested
        class SetsTheSeed {
            @BeforeSimulation
            void fix(SimulationBuilder builder) {
                builder.seed(99);
            }

            @SimulationTest
            void isNotRun(Simulation sim) {
                assertThat(sim.seed()).isEqualTo(99);
            }
        }

        @Nested
        class TakesAnotherType {
            @BeforeSimulation
            void tooEarly(Simulation sim) {
                sim.runUntilSettled();
            }

            @SimulationTest
            void isNotRun(Simulation sim) {
                assertThat(sim.pods()).isEmpty();
            }
        }
    }

    @Test
    void aBeforeSimulationMethodConfiguresEachRunButNotItsSeed() {
        Events events = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Configured.class))
                .execute()
                .testEvents();

        assertThat(events.succeeded().count()).isEqualTo(3);
        assertThat(failures(events))
                .hasSize(2)
                .anyMatch(text -> text.contains("must not set the seed"))
                .anyMatch(text -> text.contains("tooEarly must take a SimulationBuilder"));
    }

    @Test
    void aFailureIsToldOnceAndPointsAtTheTestsOwnLine() {
        Throwable failure = run("failsForSeedThree", Map.of("towtank.seed", "3")).failed().stream()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class))
                .findFirst()
                .flatMap(TestExecutionResult::getThrowable)
                .orElseThrow();

        assertThat(failure).hasNoCause();
        assertThat(failure.getStackTrace()[0].getMethodName()).isEqualTo("failsForSeedThree");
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

    @Test
    void anInconclusiveCheckOfTheScenarioFailsTheTest() {
        assertThat(failures(run("holdsOnlyAsNothingServed", Map.of())))
                .singleElement()
                .asString()
                .contains("INCONCLUSIVE", "default/service/web [never-served]");
    }

    @Test
    void aFailureOnWhichAGapBearsIsInconclusiveOnItsPageToo() throws IOException {
        List<String> failures = failures(run("failsBesideAGap", Map.of()));

        assertThat(failures).singleElement().asString().contains("Expected size: 3", "INCONCLUSIVE", "cluster/db");
        assertThat(page(failures.get(0))).contains("\"verdict\":\"inconclusive\"");
    }

    @Test
    void aFailureStandsIfNoGapBearsOnItsAssertion() throws IOException {
        List<String> failures = failures(run("failsWhateverTheGap", Map.of()));

        assertThat(failures)
                .singleElement()
                .asString()
                .contains("Not within 1m")
                .doesNotContain("INCONCLUSIVE");
        assertThat(page(failures.get(0))).contains("\"verdict\":\"failed\"");
    }

    private static String page(String failure) throws IOException {
        return Files.readString(Path.of(URI.create(failure.substring(failure.indexOf("file:")))));
    }

    @Test
    void aFailureBeforeOrAfterTheTestTellsHowToReplayIt() {
        Events events = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(FailsAroundTheTest.class))
                .execute()
                .testEvents();

        assertThat(failures(events))
                .satisfiesExactly(
                        first -> assertThat(first).contains("-Dtowtank.seed=1", "Report: "),
                        second -> assertThat(second).contains("-Dtowtank.seed=2", "Report: "));
    }
}
