package io.towtank.scenarios.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FrozenScenariosTest {
    @ParameterizedTest
    @MethodSource("io.towtank.scenarios.formats.Frozen#scenarios")
    void loadsAndPasses(Path file) {
        Scenario scenario = Scenario.load(file);

        for (long seed : List.of(scenario.seed(), 100L, 200L)) {
            assertThat(scenario.play(seed).verdicts())
                    .isNotEmpty()
                    .allMatch(verdict -> verdict.status() == Verdict.Status.HELD);
        }
    }

    /** Each annotation is a field of a behaviour too, whose description names it. */
    @Test
    void useEveryAnnotation() throws IOException {
        StringBuilder frozen = new StringBuilder();
        for (Path file : Frozen.scenarios()) {
            frozen.append(Files.readString(file));
        }
        List<String> annotations = Pattern.compile("(?<=the annotation )towtank/[a-z-]+")
                .matcher(ScenarioSchema.ROOT.toString())
                .results()
                .map(MatchResult::group)
                .toList();
        String unknown = Samples.pod("p", "").replace("labels:", "annotations: {towtank/unheard-of: x}, labels:");

        assertThatThrownBy(() -> Scenario.parse(unknown).start(1))
                .hasMessageEndingWith("known: "
                        + String.join(", ", annotations.stream().sorted().toList())
                                .replace("towtank/", ""));
        assertThat(annotations).allMatch(name -> frozen.indexOf(name + ": ") >= 0);
    }
}
