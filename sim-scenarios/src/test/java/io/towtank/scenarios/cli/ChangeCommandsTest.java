package io.towtank.scenarios.cli;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.text;
import static io.towtank.scenarios.assertj.AnswerAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Docs;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.change.ChangeCheck;
import io.towtank.scenarios.change.ChangeReview;
import io.towtank.scenarios.explore.Sweep;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class ChangeCommandsTest {
    private static final String OUTAGE = """
            nodeGroups: [{name: pool, size: 3, zones: [a, b, c], price: 0.2}]
            duration: 20m
            steps:
              - {at: 1m, failZone: a}
              - {at: end, expect: {pods: {selector: app=web, ready: true}, count: {min: 3}}}
            """;
    private static final String GRID =
            "compare outage.yaml --seeds 1..3 --vary nodeGroups[name=pool].size=6,3,5,4 --vary deployment/web:spec.replicas=3,4";

    @TempDir
    Path folder;

    /** Files are those of the temporary folder. */
    private Output towtank(String line, String input) {
        return Output.of(
                        line,
                        word -> word.matches("[\\w/]+\\.(yaml|html)")
                                ? folder.resolve(word).toString()
                                : word.replace("'", ""),
                        input)
                .without(folder + File.separator);
    }

    private Output towtank(String line) {
        return towtank(line, "");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @BeforeEach
    void writeTheManualsFiles() throws IOException {
        write("cluster.yaml", Docs.block("scenarios.md", "yaml", "lose-a-node"));
        write("web.yaml", Files.readString(Docs.EXAMPLES.resolve("web.yaml")));
        write("outage.yaml", text(OUTAGE, WEB.replace("500m", "3")));
    }

    private static Element xml(String text) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(text)))
                .getDocumentElement();
    }

    @Test
    void checkFindsTheTypoAndItsReplayShowsThePod() {
        Output found = towtank("check cluster.yaml --apply web.yaml");

        assertThat(found.status()).isEqualTo(1);
        assertThat(found.out())
                .containsSubsequence(
                        "default/deployment/web [pending]\n",
                        "the rollout stalls with 3 old pods left; 3 of 3 pods serve\n",
                        "1 pod is Pending: 0/3 nodes are available: 1 node(s) had untolerated taint(s), 2 Insufficient cpu",
                        "it requests cpu=500\n",
                        "Replay: towtank run cluster.yaml --apply web.yaml --seed 1\n",
                        "FAILED: The change has 1 finding.");
        assertThat(towtank("run cluster.yaml --apply web.yaml --seed 1").out()).contains("Insufficient cpu");
    }

    @Test
    void theManualsJavaHolds() {
        Path cluster = folder.resolve("cluster.yaml");
        Path web = folder.resolve("web.yaml");

        ChangeReview review =
                ChangeCheck.of(Scenario.load(cluster)).withSeeds("1..5").apply(ManifestChange.load(web));

        assertThat(review).hasFinding("pending", "default/deployment/web");
    }

    @Test
    void theRecipesCommandsRun() throws IOException {
        write("cluster.yaml", text(POOL, WEB.replace("{name: web}", "{name: web, namespace: shop}")));
        write("change.yaml", WEB.replace("replicas: 3", "replicas: 4"));

        for (String page : List.of("tutorial-helm.md", "changes.md")) {
            assertThat(Docs.find(Docs.page(page), "towtank.jar (check .*) >"))
                    .singleElement()
                    .satisfies(command ->
                            assertThat(towtank(command.group(1)).status()).isZero());
        }
        assertThat(folder.resolve("towtank.html")).content().contains("makes nothing worse");
    }

    @Test
    void theObjectsOfARunServeAsADumpForTheSameSeed() throws IOException {
        write("plain.yaml", text(POOL, WEB));
        List<?> objects =
                Json.parse(towtank("run plain.yaml -o json").out(), "out").list("objects");
        write("dump.yaml", Json.text(Fields.of("apiVersion", "v1", "kind", "List", "items", objects)));

        Output found = towtank("check dump.yaml --apply - --seeds 1..2", WEB.replace("web:1", "web:2"));

        assertThat(found.out()).contains("creates 0 and changes 1", "PASSED");
    }

    @Test
    void anEmptyChangeIsBadInputAndNoPass() {
        assertThat(towtank("check cluster.yaml --apply -", "").status()).isEqualTo(2);
        assertThat(towtank("check cluster.yaml --apply -", "---\n# Source: chart\n")
                        .status())
                .isEqualTo(2);
        assertThat(towtank("check cluster.yaml").err()).contains("needs --apply");
    }

    @Test
    void aReportDoesNotReplaceTheChange() {
        assertThat(towtank("check cluster.yaml --apply web.yaml --report web.yaml")
                        .err())
                .contains("is an input");
    }

    @Test
    void aUsersTextStaysTextInMarkdownAndXml() throws Exception {
        String change = WEB.replace("{name: web}", "{name: \"```\\n@all </a> ]]> \\e\\uFFFE\"}");

        String markdown =
                towtank("check cluster.yaml --apply - -o markdown", change).out();
        Element suites =
                xml(towtank("check cluster.yaml --apply - -o junit", change).out());

        assertThat(markdown).contains("@all");
        assertThat(markdown.replaceAll("(?s)(````+).*?\\1", "")).doesNotContain("@all", "</a>");
        assertThat(suites.getElementsByTagName("failure").item(0).getTextContent())
                .contains("@all </a> ]]>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run outage.yaml",
                "explore outage.yaml --seeds 1..2",
                "survive outage.yaml --lose zone",
                "compare outage.yaml cluster.yaml --seeds 1..2"
            })
    void eachCommandWritesItsFailureForCi(String command) throws Exception {
        Output junit = towtank(command + " -o junit");

        assertThat(junit.status()).isEqualTo(1);
        assertThat(xml(junit.out()).getElementsByTagName("failure").getLength()).isPositive();
        assertThat(towtank(command + " -o markdown").out()).startsWith("### Towtank FAILED");
    }

    @Test
    void whatHasNoVerdictIsNotGreenInJUnit() throws Exception {
        String database = "{apiVersion: db.example/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}";

        assertThat(xml(towtank("check cluster.yaml --apply - -o junit", database)
                                .out())
                        .getElementsByTagName("error")
                        .getLength())
                .isOne();
        assertThat(xml(towtank("run cluster.yaml missing.yaml -o junit").out())
                        .getElementsByTagName("error")
                        .getLength())
                .isOne();
    }

    @Test
    void varyNamesTheCheapestThatHoldsAndReplaysTheNearestFailure() {
        Output ranked = towtank(GRID);
        String replay = ranked.out().replaceFirst("(?s).*Replay: towtank (.*?)\n.*", "$1");

        assertThat(ranked.status()).isZero();
        assertThat(ranked.out()).contains("Best: nodeGroups[name=pool].size=5 deployment/web:spec.replicas=3");
        assertThat(replay).contains("size=4");
        assertThat(towtank(replay).status()).isEqualTo(1);
        assertThat(Sweep.of(1, 2).vary(Scenario.load(folder.resolve("outage.yaml")), "nodeGroups[0].size=4,5"))
                .hasBest("nodeGroups[0].size=5");
    }

    @Test
    void shardsOfAGridMergeIntoTheWhole() {
        String shards = IntStream.of(3, 1, 0, 2)
                .mapToObj(index ->
                        towtank(GRID + " -o json --shard " + index + "/4").out())
                .collect(Collectors.joining());

        assertThat(towtank("compare --merge - -o json", shards)).isEqualTo(towtank(GRID + " -o json"));
        assertThat(towtank("compare --merge -", shards.substring(shards.indexOf('\n') + 1))
                        .err())
                .contains("missing: 3/4");
    }

    @Test
    void withoutChecksTheCheapestMustStillServe() throws IOException {
        write("plain.yaml", text(POOL, WEB.replace("500m", "3")));

        assertThat(towtank("compare plain.yaml --seeds 1..2 --vary nodeGroups[0].size=0,2,3,4")
                        .out())
                .contains("Best: nodeGroups[0].size=3");
        assertThat(towtank("compare plain.yaml --seeds 1..1 --vary deployment/web:spec.replicas=0,1")
                        .out())
                .contains("Best: deployment/web:spec.replicas=1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeGroups[name=poll].size=1,2       | has no [name=poll]
            nodeGroups[0].sise=1,2               | did you mean "size"
            deployment/wbe:spec.replicas=1,2     | did you mean "deployment/web"
            deployment/web:spec.replica=1,2      | did you mean "replicas"
            nodeGroups[0].size                   | is not PATH=VALUE
            nodeGroups[0].size=                  | are not values
            """)
    void aPathThatChangesNothingIsRefused(String axis, String cause) {
        Output refused = towtank("compare outage.yaml --vary " + axis);

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains(cause);
    }

    @Test
    void anExperimentIsLaidOverItsCluster() throws IOException {
        write("more.yaml", text("nodeGroups: [{name: pool, size: 5}]"));
        write(
                "both.yaml",
                text("include: [outage.yaml]\nnodeGroups: [{name: pool, size: 5}]\ninvariants: [no-downtime]"));
        write("wrong.yaml", text("steps:\n  - {at: 2m, failNod: pool-1}"));

        assertThat(towtank("run outage.yaml --with more.yaml").out()).contains("PASSED: 1 of 1");
        assertThat(towtank("run both.yaml").out()).contains("PASSED: 2 of 2");
        assertThat(towtank("run outage.yaml --with wrong.yaml").err()).startsWith("wrong.yaml:5:");
    }

    @Test
    void aStepAppliesAFileAtRest() throws IOException {
        write("steps.yaml", text(POOL + """
                steps:
                  - {at: rest, apply: {file: web.yaml}}
                  - {at: rest, expect: {pods: {phase: Pending}, count: 1}}
                """, WEB));

        assertThat(towtank("run steps.yaml").out()).contains("PASSED: 1 of 1");
        write("web.yaml", WEB.replace("replicas: 3", "replicas: -1"));
        assertThat(towtank("run steps.yaml").err()).startsWith("web.yaml:6:");
    }
}
