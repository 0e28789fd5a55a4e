package io.towtank.scenarios.formats;

import static io.towtank.scenarios.formats.ScenarioSchema.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaLocation;
import io.towtank.Docs;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema as an editor uses it. */
class ScenarioSchemaTest {
    private static final YAMLMapper YAML = new YAMLMapper();

    private static List<String> errorsIn(String file) throws IOException {
        List<JsonNode> documents =
                YAML.readerFor(JsonNode.class).<JsonNode>readValues(file).readAll();
        return documents.stream()
                .flatMap(document -> ScenarioSchema.errorsIn(document).stream())
                .toList();
    }

    @Test
    void isOfDraft7() {
        var draft = ScenarioSchema.REGISTRY.getSchema(SchemaLocation.of("classpath:draft-07/schema"));

        assertThat(draft.validate(ScenarioSchema.ROOT)).isEmpty();
        assertThat(draft.validate(JSON.createObjectNode().put("type", "text"))).isNotEmpty();
    }

    @Test
    void describesEveryField() {
        assertThat(ScenarioSchema.fields())
                .allMatch(field -> field.getValue().path("description").asText().endsWith("."));
    }

    @Test
    void takesTheBundledAndTheFrozenScenarios() throws IOException {
        for (String name : Scenario.bundledNames()) {
            assertThat(errorsIn(Bundle.text(name).orElseThrow())).as(name).isEmpty();
        }
        for (Path file : Frozen.scenarios()) {
            assertThat(ScenarioSchema.errorsIn(Place.scenarioIn(file)))
                    .as("%s", file)
                    .isEmpty();
        }
    }

    /** An example is a whole file, or else fields of a spec. */
    @Test
    void takesTheExamplesOfTheDocs() throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path page : Docs.pages()) {
            examples.addAll(Docs.blocks(page, "yaml"));
        }

        assertThat(examples).hasSizeGreaterThan(10);
        for (String example : examples) {
            boolean ofSpec =
                    ScenarioSchema.ROOT.at("/definitions/spec/properties").has(example.split(":", 2)[0]);
            assertThat(errorsIn(ofSpec ? Samples.text(example) : example))
                    .as(example)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                Samples.WEB,
                "{apiVersion: example.com/v1, kind: Scenario, spec: {anything: 1}}",
                "{apiVersion: v1, kind: List, items: []}"
            })
    void letsOtherDocumentsPass(String document) throws IOException {
        assertThat(errorsIn(document)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: towtank/v2, kind: Scenario}",
                "{apiVersion: towtank/v1, kind: Senario}",
                "{apiVersion: v1, kind: Scenario}",
                "{kind: Scenario}"
            })
    void refusesWhatIsMeantAsAScenarioButMisnamed(String document) throws IOException {
        assertThat(errorsIn(document)).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "steps: [{at: 1s, failNode: pool-1, drain: pool-1}]",
                "steps: [{at: 1s, when: no-rejections}]",
                "steps: [{at: 1s, expect: {from: 1s, pods: {}, count: 0}}]",
                "steps: [{at: 1s, failNode: {node: pool-1, selector: a=b}}]",
                "steps: [{at: 1s, patch: {target: node/pool-1, merge: {}, strategic: {}}}]",
                "invariants: [{pods: {}, nodes: {}, count: 0}]",
                "descheduler: {interval: 1m, schedule: '* * * * *'}",
                "arrivals: [{rate: 1/s, every: 1s, count: 1}]"
            })
    void refusesFieldsThatExcludeEachOtherAsTheLoaderDoes(String spec) throws IOException {
        assertThat(errorsIn(Samples.text(spec))).isNotEmpty();
        assertThatExceptionOfType(BadInputException.class)
                .isThrownBy(() -> Samples.onPool(spec).start(1));
    }
}
