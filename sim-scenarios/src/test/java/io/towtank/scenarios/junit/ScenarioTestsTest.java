package io.towtank.scenarios.junit;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ScenarioTestsTest {
    @TempDir
    Path folder;

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private static Stream<String> outcomes(DynamicNode node) {
        if (node instanceof DynamicContainer container) {
            return container
                    .getChildren()
                    .flatMap(ScenarioTestsTest::outcomes)
                    .map(inner -> node.getDisplayName() + " > " + inner);
        }
        Throwable thrown = catchThrowable(((DynamicTest) node).getExecutable()::execute);
        return Stream.of(node.getDisplayName() + " = " + (thrown == null ? "passes" : thrown.getMessage()));
    }

    @Test
    void eachScenarioIsATestAndEachCheckANodeOfIt() throws IOException {
        write("a.yaml", text(POOL + """
            include: [k8s]
            steps: [{at: 1m, expect: {pods: {selector: app=web}, count: 3}}]
            invariants: [{pods: {}, count: {max: 2}}]
            """));
        write("broken.yaml", text("sed: 1"));
        write("folder/scenario.yaml", text(POOL));
        write("folder/web.yaml", WEB);
        write("k8s/web.yaml", WEB);
        write("notes.txt", "no scenario");

        assertThat(ScenarioTests.in(folder.toString()).flatMap(ScenarioTestsTest::outcomes))
                .satisfiesExactly(
                        outcome -> assertThat(outcome).isEqualTo("a > at 1m: 3 pods (app=web) = passes"),
                        outcome -> assertThat(outcome)
                                .startsWith("a > always: at most 2 pods = ")
                                .contains("found     3", "towtank run " + folder.resolve("a.yaml") + " --seed 1"),
                        outcome -> assertThat(outcome).startsWith("broken = ").contains("did you mean \"seed\""),
                        outcome -> assertThat(outcome).isEqualTo("folder > plays to its end = passes"));
    }

    @Test
    void anEmptyFolderDoesNotPassUnseen() {
        assertThatThrownBy(() -> ScenarioTests.in(folder)).hasMessageContaining("holds no scenario");
    }

    @TestFactory
    DynamicNode theRace() {
        return ScenarioTests.of(Scenario.bundled("max-pods-static-pod-race"));
    }

    @Test
    void aFileCountsWheneverTheCommandWouldReadIt() throws IOException {
        write("a.yaml", text(POOL));
        write("B.YML", text(POOL));

        assertThat(ScenarioTests.in(folder).map(DynamicNode::getDisplayName)).containsExactly("B", "a");
    }
}
