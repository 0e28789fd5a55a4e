package io.towtank.scenarios.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.towtank.core.Simulation;
import io.towtank.scenarios.Scenario;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

class FailurePageTest {
    /** Run only through the test kit: these fail on purpose. */
    static class Samples {
        @SimulationTest(seeds = 12)
        void failsForEverySeed(Simulation sim) {
            assertThat(sim.pods()).isNotEmpty();
        }

        @TestFactory
        DynamicNode scenario() {
            return ScenarioTests.of(Scenario.parse("""
                    apiVersion: towtank/v1
                    kind: Scenario
                    metadata: {name: ../no nodes}
                    spec: {steps: [{at: 1s, expect: {nodes: {}, count: 1}}]}
                    """));
        }
    }

    @Test
    void aFailureNamesItsPageAndATestLeavesAtMostTen() {
        List<String> failures = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Samples.class))
                .execute()
                .testEvents()
                .failed()
                .map(event -> String.valueOf(event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()
                        .getMessage()))
                .toList();

        List<Path> pages = failures.stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("Report: "))
                .map(line -> Path.of(URI.create(line.substring("Report: ".length()))))
                .toList();

        assertThat(failures).hasSize(13);
        assertThat(pages)
                .hasSize(11)
                .doesNotHaveDuplicates()
                .allSatisfy(page -> assertThat(page)
                        .hasParentRaw(Path.of("target/towtank").toAbsolutePath())
                        .isNotEmptyFile());
        assertThat(pages)
                .map(page -> String.valueOf(page.getFileName()))
                .anyMatch(name -> name.startsWith("no-nodes-seed-1-"))
                .anyMatch(name -> name.startsWith("Samples.failsForEverySeed-seed-10-"));
    }
}
