package io.towtank.scenarios.cli;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and the examples of {@code docs/your-cluster.md}. */
class YourClusterTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private String towtank(int status, String... args) {
        printed.reset();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(), printed, new PrintStream(printed, true, UTF_8), Style.PLAIN, false);
        assertThat(Towtank.run(terminal, args))
                .as(() -> printed.toString(UTF_8))
                .isEqualTo(status);
        return printed.toString(UTF_8);
    }

    private String save(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    private static List<String> examples() throws IOException {
        Path page = Path.of(Files.isDirectory(Path.of("docs")) ? "docs" : "../docs", "your-cluster.md");
        return Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void surviveShowsTheWorstFirstAndEachReasonOnce() throws IOException {
        String cluster = save("c.yaml", text(POOL, WEB.replace("web", "api"), WEB.replace("500m", "2500m")));

        List<String> lines =
                towtank(1, "survive", cluster, "--lose", "zone").lines().toList();

        assertThat(lines.get(1)).matches("zone=a +default/deployment/web +3 +2 +2 +0s +never \\[1]");
        assertThat(lines.get(4)).matches("zone=. +default/deployment/api +3 +2 +3 +0s +after 5m\\d+s");
        assertThat(lines).filteredOn(line -> line.contains("Insufficient cpu")).hasSize(1);
        assertThat(lines).last().isEqualTo("NOT SURVIVED: 0 of 3 losses survived");
    }

    @Test
    void surviveAnswersInJson() throws IOException {
        String cluster = save("c.yaml", text(POOL, WEB));

        Fields survival = Json.parse(towtank(0, "survive", cluster, "--drain", "-o", "json"), "out");

        assertThat(survival.get("kind")).isEqualTo("Survival");
        Fields loss = survival.objects("losses").get(0);
        assertThat(loss.get("lost")).isEqualTo("node=pool-1");
        assertThat(loss.objects("workloads").get(0).keys())
                .contains("name", "readyBefore", "readyLowest", "readyAfter", "recoveredAfter", "why");
        assertThat(towtank(2, "survive", cluster, "--lose", "rack")).contains("node label \"rack\"");
        assertThat(towtank(2, "survive", cluster, "--threads", "0")).contains("threads must be");
    }

    @Test
    void surviveTakesItsTerms() throws IOException {
        String cluster =
                save("c.yaml", text(POOL, WEB, WEB.replace("web", "lone").replace("replicas: 3", "replicas: 1")));

        assertThat(towtank(1, "survive", cluster, "--at", "5m", "-o", "json"))
                .contains("\"at\":300", "\"downSeconds\":3");
        towtank(0, "survive", cluster, "--allow-downtime", "10m");
        towtank(0, "survive", cluster, "--ignore", "app=lone");
        towtank(0, "survive", cluster, "--only", "deployment/web");
        assertThat(towtank(2, "survive", cluster, "--allow-downtime", "soon")).contains("--allow-downtime: ");
        assertThat(towtank(2, "survive", cluster, "--only", "a in (")).contains("--only: ");
    }

    @Test
    void capacityAnswersInBothForms() throws IOException {
        String cluster = save("c.yaml", text(POOL));
        String web = save("web.yaml", WEB);

        assertThat(towtank(0, "capacity", cluster, "--workload", web))
                .startsWith("24 more pods of default/deployment/web fit.\nThe next: 0/3 nodes are available");
        assertThat(towtank(0, "capacity", cluster, "--workload", web, "-o", "json"))
                .contains("\"fits\":24,");
    }

    @Test
    void theExampleWithTheAutoscalerSavesAFullCluster() throws IOException {
        String node = "---\n{apiVersion: v1, kind: Node, metadata: {name: NAME, labels: {eks.amazonaws.com/nodegroup:"
                + " workers}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}\n";
        String cluster =
                save("c.yaml", node.replace("NAME", "a") + node.replace("NAME", "b") + WEB.replace("500m", "1500m"));

        assertThat(towtank(1, "survive", cluster)).contains("Insufficient cpu");
        assertThat(towtank(
                        0,
                        "survive",
                        cluster,
                        "--with",
                        save("more.yaml", examples().get(0))))
                .contains("SURVIVED");
    }

    @Test
    void theExampleOfATraceReplaysFilesWithItsColumns() throws IOException {
        save("openb_node_list_all_node.csv", "sn,cpu_milli,memory_mib,gpu,model\nn1,8000,4096,1,T4\nn2,8000,4096,0,\n");
        save(
                "openb_pod_list_default.csv",
                "name,cpu_milli,memory_mib,num_gpu,creation_time,deletion_time\np,500,64,1,5,70\n");
        String trace = save("openb.yaml", examples().get(1));

        assertThat(towtank(0, "run", trace)).contains("assigned default/p to n1", "No pods.");
        assertThat(towtank(
                        0, "run", trace, "--with", save("pack.yaml", examples().get(2))))
                .doesNotContain("warning");
    }
}
