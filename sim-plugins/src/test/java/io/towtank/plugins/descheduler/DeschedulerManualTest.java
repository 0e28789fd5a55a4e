package io.towtank.plugins.descheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the strategy and the policy of {@code docs/plugins.md}. */
class DeschedulerManualTest {
    private static final Path ROOT = Path.of(Files.isDirectory(Path.of("docs")) ? "" : "..");

    private static String example(String language) throws IOException {
        String manual = Files.readString(ROOT.resolve("docs/plugins.md"));
        String fence = "```" + language + "\n";
        int start = manual.indexOf(fence, manual.indexOf("\n## The descheduler\n")) + fence.length();
        return manual.substring(start, manual.indexOf("```", start));
    }

    @Test
    void theManualShowsTheClassThatIsTested() throws IOException {
        Path source = ROOT.resolve("sim-plugins/src/test/java/io/towtank/plugins/descheduler/RemoveRetiredImages.java");
        assertThat(Files.readString(source)).endsWith("\n\n" + example("java"));
    }

    @Test
    void aUsersStrategyGetsItsArgsAndCannotPassTheEvictor() throws IOException {
        String retired = Fixtures.pod("old", "a", "1Gi").replace("image: web", "image: \"web:1\"");
        String daemon = retired.replace("name: old", "name: daemon").replace("ReplicaSet", "DaemonSet");
        Simulation simulation =
                Fixtures.settled(Fixtures.alone(example("yaml") + Fixtures.cluster(1) + retired + daemon)
                        .with(new RemoveRetiredImages()));
        assertThat(Fixtures.evicted(simulation)).containsExactly("old");
        assertThat(Fixtures.evictions(simulation).get(0).reason()).isEqualTo("RemoveRetiredImages");
    }

    @Test
    void aUsersArgsAreCheckedLikeStockOnes() throws IOException {
        assertThatThrownBy(Fixtures.alone(example("yaml").replace("images:", "image:"))
                        .with(new RemoveRetiredImages())::build)
                .hasMessageStartingWith("yaml:7:")
                .hasMessageEndingWith("unknown field \"image\"; did you mean \"images\"?");
    }
}
