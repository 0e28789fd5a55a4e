package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Docs;
import io.towtank.core.Manifests;
import io.towtank.core.actor.Latencies;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.script.ScenarioDocument;
import io.towtank.scenarios.steps.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays every YAML example of {@code docs/scenarios.md} and {@code docs/components.md}, and those of 1.0.0. */
class ManualTest {
    static List<String> examples() throws IOException {
        List<String> all = new ArrayList<>(Docs.blocks(Docs.page("scenarios.md"), "yaml"));
        all.addAll(Docs.blocks(Docs.page("components.md"), "yaml"));
        all.addAll(Docs.blocks(Docs.FIRST_MANUAL, "yaml"));
        return all;
    }

    /** An example is a whole file, or else fields of a spec for the first example's node group and Deployment. */
    @ParameterizedTest(name = "example {index}")
    @MethodSource("examples")
    void everyExampleHolds(String example) throws IOException {
        boolean whole = Pattern.compile("(?m)^kind:").matcher(example).find();
        Result result = (whole ? Scenario.parse(example) : around(example)).play();

        assertThat(result.verdicts()).allMatch(verdict -> verdict.status() == Verdict.Status.HELD);
    }

    private static Scenario around(String fields) throws IOException {
        List<Document> first = Manifests.parse(examples().get(0), "first example");
        Fields groups =
                Fields.of("nodeGroups", first.get(0).content().object("spec").get("nodeGroups"));
        Document own = Manifests.parse(Samples.text(fields), "example").get(0);
        List<Document> documents = new ArrayList<>(first);
        documents.removeIf(ScenarioDocument::is);
        documents.add(new Document(
                own.content().edit("spec", spec -> spec.withDefault("nodeGroups", groups.list("nodeGroups"))),
                own.locator()));
        return Scenario.of(documents, "example");
    }

    @Test
    void namesEveryStep() throws IOException {
        String manual = Files.readString(Docs.page("scenarios.md"));

        assertThat(Steps.form().names()).allMatch(step -> manual.contains("`" + step + "`"));
    }

    @Test
    void theTableOfLatenciesHasJustTheRealOnesWithTheirRanges() throws IOException {
        assertThat(
                        Docs.find(Docs.page("timing.md"), "(?m)^\\| `(\\w+)` \\|[^|]+\\| (\\S+) \\| (Measured|Guessed)")
                                .stream()
                                .map(row -> row.group(1) + " " + row.group(2)))
                .containsExactlyInAnyOrderElementsOf(Latencies.all().stream()
                        .map(latency -> latency.name() + " " + Durations.format(latency.realistic()))
                        .toList());
    }
}
