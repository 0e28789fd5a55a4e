package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.assertj.AvailabilityAssert;
import io.towtank.scenarios.assertj.SimulationAssert;
import io.towtank.scenarios.report.Report;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvailabilityTest {
    private static final String SERVICE = document(
            "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}");
    private static final String ALL_NODES = "{selector: towtank/node-group=pool}";
    private static final String JOB_SPEC = """
        {completions: 3, template: {metadata: {annotations: {towtank/run-for: 20s, towtank/ready-after: 2s}},
          spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}""";

    private static Result steps(String steps, String... objects) {
        return play("duration: 10m\nsteps: [" + steps + "]", objects);
    }

    private static List<Account> accounts(Result result) {
        return result.simulation().availability().accounts();
    }

    private static Account account(Result result, String name) {
        return accounts(result).stream()
                .filter(account -> account.name().equals("default/" + name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void podsOnDeadNodesServeNobodyThoughTheApiShowsThemReady() {
        Result result = steps(
                "{at: 1m, failNode: " + ALL_NODES + "}, {at: 80s, expect: {pods: {ready: true}, count: 3}},"
                        + "{at: 90s, recoverNode: " + ALL_NODES + "}",
                WEB,
                SERVICE);

        assertThat(result.passed()).isTrue();
        assertThat(accounts(result)).hasSize(2).allSatisfy(account -> {
            assertThat(account.downtime()).isEqualTo(Duration.ofSeconds(30));
            assertThat(List.of(account.wanted(), account.serving(), account.lowest()))
                    .containsExactly(3, 3, 0);
            assertThat(account.outages()).singleElement().satisfies(outage -> {
                assertThat(outage.from()).isEqualTo(Duration.ofMinutes(1));
                assertThat(outage.cause()).asString().contains("the node failed");
            });
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{at: 1m, scale: {target: deployment/web, replicas: 0}}",
                "{at: 1m, scale: {target: deployment/web, replicas: 5}}",
                "{at: 1m, delete: {target: deployment/web}}, {at: 1m, delete: {target: service/web}}",
                "{at: 1m, restart: {target: deployment/web}}"
            })
    void whatIsMeantIsNoOutage(String steps) {
        assertThat(accounts(steps(steps, WEB, SERVICE))).hasSize(2).allSatisfy(account -> {
            assertThat(account.outages()).isEmpty();
            assertThat(account.lowest()).isEqualTo(3);
        });
    }

    @Test
    void aDowntimeInvariantBreaksWhenTheSumOfOutagesPassesItsMaximum() {
        Result result = play(
                "invariants: [{downtime: service/web, max: 15s}, {downtime: deployment/web, max: 20s},"
                        + " {downtime: deployment/web, max: 10s, from: 100s}, no-downtime, min-ready=deployment/web:3]\n"
                        + "steps: [{at: 60s, failNode: %1$s}, {at: 70s, recoverNode: %1$s},".formatted(ALL_NODES)
                        + " {at: 120s, failNode: %1$s}, {at: 130s, recoverNode: %1$s}]".formatted(ALL_NODES),
                WEB,
                SERVICE);

        assertThat(result.failures())
                .extracting(Verdict::at)
                .containsExactly(Duration.ofSeconds(125, 1), Duration.ofSeconds(60, 1), Duration.ofSeconds(60));
        assertThat(Report.of(result).toText())
                .contains("default/deployment/web was down for 20s in 2 outages", "the node failed");
    }

    @Test
    void aRunDoesNotSettleAndPassWhileSomethingStaysDown() {
        Result result = play(
                "steps: [{at: 1m, evict: {target: pod/p}}, {at: end, expect: {downtime: pod/p, max: 3h}}]",
                document(pod("p", "")));

        assertThat(result.failures())
                .singleElement()
                .matches(failure -> failure.at().toMinutes() == 181);
    }

    @Test
    void whatNeverServedPassesNoCheckOfDowntime() {
        Result result = play(
                "invariants: [no-downtime, {downtime: deployment/web, max: 1h}, {downtime: deployment/wbe, max: 1h}]",
                WEB.replace("cpu: 500m", "cpu: 500"));

        assertThat(result.failures()).hasSize(3);
        assertThat(Report.of(result).toText()).contains("default/deployment/web never served\n  at the end, pod/web-");
        assertThatThrownBy(() -> SimulationAssert.assertThat(result.simulation())
                        .availability("deployment/web")
                        .hasNoDowntime())
                .hasMessageContaining("never served");
    }

    @Test
    void aServiceThatSelectsNothingMakesNoDowntimeInconclusiveAndNoOtherCheck() {
        String checks = "invariants: [no-downtime, max-pending=1m]\n";
        String astray = SERVICE.replace("app: web", "app: wbe");

        assertThat(play(checks, WEB, astray).verdicts())
                .extracting(Verdict::conclusion)
                .containsExactly(Conclusion.INCONCLUSIVE, Conclusion.PASSED);
        assertThat(play(checks + "assume: [service/web]", WEB, astray).passed()).isTrue();
        assertThat(play(checks + "steps: [{at: 1m, failNode: " + ALL_NODES + "}]", WEB, astray)
                        .conclusion())
                .isEqualTo(Conclusion.FAILED);
    }

    /** Three pods can serve three cores. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                3          | 0     |
                12         | 0.75  |
                0s=0,10m=6 | 0.25  |
                3          | 0.05  | {at: 1m, failNode: ALL}, {at: 90s, recoverNode: ALL}
                3          | 0.5   | {at: 5m, scale: {target: deployment/web, replicas: 0}}
                3          | 0.4   | {at: 5m, behaviours: [{selector: app=web, totalCpu: 7}]}
                """)
    void loadIsUnservedBeyondTheLimitsAndWithoutServingPods(String load, double unserved, @Nullable String steps) {
        Result result = play(
                "duration: 10m\nbehaviours: [{selector: app=web, totalCpu: '" + load + "'}]\nsteps: ["
                        + (steps == null ? "" : steps.replace("ALL", ALL_NODES)) + "]",
                WEB.replace("resources: {", "resources: {limits: {cpu: 1}, "),
                SERVICE);

        assertThat(result.availability())
                .hasSize(2)
                .allSatisfy(account -> assertThat(account.unservedCpu()).isCloseTo(unserved, within(0.001)));
    }

    @Test
    void assertionsTellOfOutages() {
        Result result = steps("{at: 1m, failNode: %1$s}, {at: 70s, recoverNode: %1$s}".formatted(ALL_NODES), WEB);
        AvailabilityAssert web =
                SimulationAssert.assertThat(result.simulation()).availability("deployment/web");

        web.hasServingPods(3).hasDowntimeAtMost(Duration.ofSeconds(10)).hasUnservedCpuAtMost(0);
        assertThatThrownBy(web::hasNoDowntime).hasMessageContaining("down from 1m0s to 1m10s");
        assertThatThrownBy(() -> web.neverHadFewerThan(1)).hasMessageContaining("but found 0");
    }

    @Test
    void aRecreateRolloutIsAnOutage() {
        String recreate = WEB.replace("replicas: 3", "replicas: 3\n  strategy: {type: Recreate}")
                .replace("{labels:", "{annotations: {towtank/ready-after: 5s}, labels:");

        assertThat(accounts(steps("{at: 1m, restart: {target: deployment/web}}", recreate, SERVICE)))
                .hasSize(2)
                .allSatisfy(account -> assertThat(account.outages()).hasSize(1).noneMatch(each -> each.ongoing()));
    }

    @Test
    void aServiceWhoseSelectorNoLongerMatchesIsDown() {
        Result result =
                steps("{at: 1m, patch: {target: service/web, merge: {spec: {selector: {app: wbe}}}}}", WEB, SERVICE);

        assertThat(account(result, "service/web").downtime()).isEqualTo(Duration.ofMinutes(9));
        assertThat(account(result, "deployment/web").downtime()).isZero();
    }

    @Test
    void anEvictedBarePodStaysDownAndADeletedOneIsForgotten() {
        Result result = steps(
                "{at: 1m, evict: {target: pod/p}}, {at: 1m, delete: {target: pod/q}},"
                        + "{at: 30s, expect: {object: pod/q, exists: true}},"
                        + "{at: 40s, expect: {object: pod/q, exists: false}},"
                        + "{at: 5m, expect: {object: pod/q, exists: false}}",
                document(pod("p", "")),
                document(pod("q", "")));

        assertThat(accounts(result)).singleElement().matches(Account::isDown);
        assertThat(result.failures()).singleElement().asString().contains("pod/q not to exist", "40s");
    }

    @Test
    void aBarePodThatItsNodeKillsStaysDownAndOneThatExitsIsDone() {
        String pod = """
                {apiVersion: v1, kind: Pod, metadata: {name: %s, annotations: {towtank/%s}},
                 spec: {restartPolicy: Never, volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}], containers: [
                   {name: c, image: c, resources: {limits: {memory: 1Gi}}, volumeMounts: [{name: v, mountPath: /v}]}]}}""";
        Result result = steps(
                "{at: 5m, rebootNode: {selector: towtank/node-group, for: 20s}}",
                document(pod.formatted("rebooted", "run-for: 1h")),
                document(pod.formatted("oom", "memory: '0s=0,2m=2Gi'")),
                document(pod.formatted("full", "disk: '0s=0,2m=2Gi', towtank/stop-after: never")),
                document(pod.formatted("done", "run-for: 1m")));

        assertThat(accounts(result))
                .filteredOn(Account::isDown)
                .extracting(account -> account.key().name())
                .containsExactlyInAnyOrder("rebooted", "oom", "full");
    }

    @Test
    void theReportNamesWhatRefusesTheMissingPods() {
        Result result = steps(
                "",
                WEB,
                document("{apiVersion: v1, kind: Namespace, metadata: {name: default,"
                        + " labels: {pod-security.kubernetes.io/enforce: restricted}}}"));

        assertThat(Report.of(result).toText())
                .containsPattern("at the end, 3 pods have not been created: .* violates PodSecurity");
    }

    @Test
    void aJobIsNotDownBetweenItsPodsOrRuns() {
        Result result = steps(
                "",
                document("{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: " + JOB_SPEC + "}"),
                document("{apiVersion: batch/v1, kind: CronJob, metadata: {name: often},"
                        + " spec: {schedule: '*/3 * * * *', jobTemplate: {spec: " + JOB_SPEC + "}}}"));

        assertThat(accounts(result))
                .allMatch(account -> account.hasServed() && account.outages().isEmpty())
                .extracting(Account::name)
                .containsExactly("default/job/once", "default/cronjob/often");
    }

    @ParameterizedTest
    @ValueSource(strings = {"70s", "3m", "9m"})
    void theCountsAgreeWithThePodsAfterALoss(String end) {
        Result result = play("duration: " + end + "\nsteps: [{at: 1m, failNode: pool-1}]", WEB, SERVICE);
        Availability availability = result.simulation().availability();

        long serving = result.simulation().server().list(Kind.POD).stream()
                .filter(pod ->
                        pod.isReady() && pod.isActive() && !pod.nodeName().equals("pool-1"))
                .count();
        assertThat(availability.accounts()).hasSize(2).allSatisfy(account -> {
            assertThat(account.serving()).isEqualTo(serving);
            assertThat(availability.podsOf(account.key()))
                    .filteredOn(availability::serves)
                    .hasSize(account.serving());
        });
    }
}
