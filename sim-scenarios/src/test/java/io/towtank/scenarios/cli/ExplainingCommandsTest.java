package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainingCommandsTest {
    private static final String RACE = "max-pods-static-pod-race";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    /** In the line, RACE stands for the bundled race, and a leading + for the temporary folder. */
    private int towtank(String line) {
        String[] words = line.replace("RACE", RACE).split(" ", -1);
        for (int i = 0; i < words.length; i++) {
            words[i] = words[i].startsWith("+")
                    ? folder.resolve(words[i].substring(1)).toString()
                    : words[i];
        }
        PrintStream errors = new PrintStream(err, true, UTF_8);
        return Towtank.run(new Terminal(InputStream.nullInputStream(), out, errors, Style.PLAIN, false), words);
    }

    @ParameterizedTest
    @CsvSource({
        "why RACE pod/busybox-3, pod/busybox-3 is Failed (OutOfpods) on node-1",
        "why RACE pod/busybox-3 --at 20s, pod/busybox-3 is Pending",
        "why RACE po/kube-proxy -n kube-system --seed 2, pod/kube-proxy is Running on node-1",
        "why RACE node/node-1 --all, node/node-1 is Ready"
    })
    void whyTellsOfItsTarget(String line, String heading) {
        assertThat(towtank(line)).isZero();
        assertThat(out.toString(UTF_8)).startsWith(heading + "\n  0:");
    }

    @Test
    void whyGivesJson() {
        assertThat(towtank("why RACE pod/busybox-3 -o json")).isZero();

        Fields first = Json.parse(out.toString(UTF_8), "out").objects("lines").get(1);
        assertThat(first.string("name")).isEqualTo("static-web-node-1");
        assertThat(out.toString(UTF_8)).contains("\"cutShort\":false", "\"at\":10");
    }

    @Test
    void aFailedRunStillLeavesItsFiles() throws IOException {
        Files.writeString(folder.resolve("s.yaml"), Samples.text("steps: [{at: 1s, expect: {nodes: {}, count: 1}}]"));

        assertThat(towtank("run +s.yaml --report +r.html --trace +t.json --metrics +m.csv"))
                .isEqualTo(Exit.FAILED);

        assertThat(folder.resolve("r.html"))
                .content(UTF_8)
                .startsWith("<!DOCTYPE html>")
                .endsWith("</html>\n");
        assertThat(folder.resolve("t.json")).content(UTF_8).startsWith("{\"traceEvents\":[");
        assertThat(folder.resolve("m.csv")).content(UTF_8).contains("s,1,,nodes,0,0");
    }

    @ParameterizedTest
    @CsvSource({
        "why RACE pod/busybox-33, did you mean",
        "why RACE busybox-3, is not a target",
        "why RACE pod/busybox-3 --at soon, is not a duration",
        "why RACE pod/busybox-3 --at 1h, is after the scenario's end",
        "run RACE RACE --report +r.html, take one FILE",
        "run RACE --report +none/r.html, folder",
        "run RACE --metrics +, is not a plain file",
        "run RACE --report +r --trace +r, is named for two outputs",
        "why +s.yaml deployment/shop/web -n default, names another namespace",
        "run +s.yaml --report +s.yaml, would be lost",
        "run +s.yaml --report +web.yaml, would be lost"
    })
    void badUsageIsToldAndLosesNothing(String line, String complaint) throws IOException {
        Path scenario = Files.writeString(folder.resolve("s.yaml"), Samples.text("include: [web.yaml]"));
        Path included = Files.writeString(folder.resolve("web.yaml"), Samples.WEB);

        assertThat(towtank(line)).isEqualTo(Exit.BAD_INPUT);

        assertThat(err.toString(UTF_8)).contains(complaint).hasLineCount(1);
        assertThat(scenario).content().contains("include");
        assertThat(included).hasContent(Samples.WEB);
        assertThat(folder.toFile().list()).hasSize(2);
    }
}
