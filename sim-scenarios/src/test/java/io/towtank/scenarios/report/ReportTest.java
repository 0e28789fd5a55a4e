package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.WEB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void aRowOfEventsThatAreFarApartSaysWhenTheLastCame() {
        Result result = Samples.play(
                "behaviours: [{runFor: 1m, exitCode: 1}]\nduration: 3m", Samples.document(Samples.pod("p", "")));

        assertThat(Report.of(result).toText()).containsPattern("Started \\(x2 until 2:\\d\\d\\) +pod/p");
    }

    @Test
    void theOptionsAddRowsUsageAndColour() {
        Report report = Report.of(Samples.play("", WEB));

        assertThat(report.toText()).doesNotContain("TAINTS", "CPU(cores)", "\033");
        assertThat(report.toText(TextOption.ALL)).contains("TAINTS");
        assertThat(report.toText(TextOption.TOP)).contains("CPU(cores)");
        assertThat(report.toText(TextOption.COLOUR)).contains("\033[1mUNCHECKED");
    }

    @Test
    void theJsonIsTheSameAsTextAndAsAStream() throws IOException {
        Report report = Report.of(Samples.play("description: caf\u00e9", WEB));
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        report.writeJson(out);

        assertThat(out.toString(UTF_8)).contains("\"kind\":\"Result\"").isEqualTo(report.toJson() + "\n");
    }

    @Test
    void aFailureOffersACommandOnlyIfThatReplaysIt() {
        Scenario race = Scenario.bundled("max-pods-static-pod-race").withInvariant("no-rejections");
        Result named = race.play();
        Result changed =
                race.withSettings(builder -> builder.journalLimit(1000)).play();

        assertThat(Report.of(named).describe(named.failures().get(0))).endsWith("--invariant no-rejections --seed 1\n");
        assertThat(Report.of(changed).describe(changed.failures().get(0)))
                .contains("OutOfpods")
                .doesNotContain("Replay");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Report.of(named).describe(changed.failures().get(0)));
    }
}
