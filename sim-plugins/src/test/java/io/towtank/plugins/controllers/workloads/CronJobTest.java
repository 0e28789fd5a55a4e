package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.journal.Event;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.CronSchedule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronJobTest {
    /** Time 0, in minutes since the epoch. */
    private static final long MINUTE_ZERO = 28_928_160;

    private static Rig cron(String spec, String runFor) {
        return new Rig("{apiVersion: batch/v1, kind: CronJob, metadata: {name: w}, spec: {jobTemplate: {spec: {"
                + Rig.task(runFor, 0) + "}}, " + spec + "}}");
    }

    private static List<Long> minutes(Rig rig) {
        return rig.names(Kind.JOB).stream()
                .map(name -> Long.parseLong(name.substring(2)) - MINUTE_ZERO)
                .toList();
    }

    @Test
    void startsAJobAtEachDueTimeAndKeepsTheLastThree() {
        Rig rig = cron("schedule: '*/10 * * * *'", "5s").run(3660);

        assertThat(minutes(rig)).containsExactly(40L, 50L, 60L);
        assertThat(rig.all(Kind.POD)).hasSize(3);
        assertThat(rig.messages("SawCompletedJob"))
                .hasSize(6)
                .contains("Saw completed job: w-28928170, condition: Complete");
        assertThat(rig.sim.events()).noneMatch(Event::warning);
    }

    @Test
    void forbidStartsTheLatestMissedTimeLate() {
        Rig rig =
                cron("schedule: '* * * * *', concurrencyPolicy: Forbid", "150s").run(230);

        assertThat(minutes(rig)).containsExactly(1L, 3L);
        assertThat(rig.messages("JobAlreadyActive")).isNotEmpty();
    }

    @Test
    void replaceDeletesTheRunningJob() {
        assertThat(minutes(cron("schedule: '* * * * *', concurrencyPolicy: Replace", "150s")
                        .run(200)))
                .containsExactly(3L);
    }

    @Test
    void afterALongSuspensionItStartsOnceAndWarns() {
        Rig rig = cron("schedule: '* * * * *', suspend: true", "5s").run(365 * 86_400 + 30);

        rig.set(Kind.CRON_JOB, "suspend", false).run(1);

        assertThat(minutes(rig)).containsExactly(365 * 1440L);
        assertThat(rig.messages("TooManyMissedTimes")).hasSize(1);
    }

    @Test
    void aTimeThatIsPastItsStartingDeadlineIsSkipped() {
        Rig rig = cron("schedule: '@hourly', suspend: true, startingDeadlineSeconds: 60", "5s")
                .run(3700);

        assertThat(minutes(rig.set(Kind.CRON_JOB, "suspend", false).run(3600))).containsExactly(120L);
    }

    @Test
    void theScheduleIsReadInItsTimeZone() {
        assertThat(minutes(cron("schedule: '0 9 * * *', timeZone: Asia/Kolkata", "5s")
                        .run(86_400)))
                .containsExactly(210L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        5/20 * * * *                       | 2025-01-01T00:45:00Z | 2025-01-01T01:05:00Z
        0 0 13 * fri                       | 2025-01-01T00:00:00Z | 2025-01-03T00:00:00Z
        0 0 ? * MON-wed                    | 2025-01-01T00:00:00Z | 2025-01-06T00:00:00Z
        0 0 */10 * 5                       | 2025-01-01T00:00:00Z | 2025-01-03T00:00:00Z
        0 0 29 feb *                       | 2025-01-01T00:00:00Z | 2028-02-29T00:00:00Z
        @weekly                            | 2025-01-01T00:00:00Z | 2025-01-05T00:00:00Z
        @every 1h30m                       | 2025-01-01T00:00:07Z | 2025-01-01T01:30:07Z
        TZ=Europe/Berlin 30 2 * * *        | 2025-03-29T12:00:00Z | 2025-03-31T00:30:00Z
        CRON_TZ=Europe/Berlin 30 2 * * *   | 2025-10-26T00:30:00Z | 2025-10-26T01:30:00Z
        """)
    void theNextDueTime(String schedule, String after, String next) {
        assertThat(Times.format(CronSchedule.parse(schedule).next(Times.parse(after))))
                .isEqualTo(next);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        schedule: '61 * * * *'                     | spec.schedule: "61" is not a value
        schedule: 'TZ=UTC * * * * *'               | use timeZone field instead
        schedule: '* * * * *', timeZone: Mars/Base | spec.timeZone: unknown time zone
        """)
    void aCronJobThatTheRealServerRefusesIsBadInput(String spec, String message) {
        assertThatThrownBy(() -> cron(spec, "5s"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aDateThatNeverComesLetsTheRunSettle() {
        assertThat(cron("schedule: '0 0 30 2 *'", "5s").settle().all(Kind.JOB)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "* * * *",
                "60 * * * *",
                "* * * * 7",
                "*/0 * * * *",
                "5-1 * * * *",
                "@often",
                "TZ=Mars * * * * *"
            })
    void aBadScheduleIsRefused(String schedule) {
        assertThatThrownBy(() -> CronSchedule.parse(schedule)).isInstanceOf(BadInputException.class);
    }
}
