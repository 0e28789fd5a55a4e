package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.ScalingSamples.QUEUE;
import static io.towtank.scenarios.ScalingSamples.codes;
import static io.towtank.scenarios.ScalingSamples.hpa;
import static io.towtank.scenarios.ScalingSamples.sizeAt;
import static io.towtank.scenarios.ScalingSamples.sizes;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Signal;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KedaTest {
    private static final String LAG =
            "{type: kafka, name: q, metadata: {lagThreshold: '10', activationLagThreshold: '5'}}";
    private static final String OFFICE =
            "{type: cron, metadata: {timezone: Europe/Berlin, start: '0 8 * * 1-5', end: '0 18 * * 1-5', desiredReplicas: '5'}}";

    private static String scaled(String metadata, String trigger, String more) {
        return document(
                "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, %s}, spec: {scaleTargetRef: {name: web}, triggers: [%s], %s}}"
                        .formatted(metadata, trigger, more));
    }

    @Test
    void itActivatesAboveTheThresholdAndGoesToZeroAfterTheCooldown() {
        Scenario scenario =
                onPool("signals: {q: '10m=5,10m=40,20m=40,20m=0'}", WEB, scaled("", LAG, "cooldownPeriod: 120"));
        assertThat(sizes(scenario, "1s", "9m59s", "11m", "21m29s", "21m31s")).containsExactly(0, 0, 4, 4, 0);
        Result result = scenario.play();
        assertThat(codes(result)).isEmpty();
        assertThat(result.simulation().availability().accounts()).isNotEmpty().noneMatch(Account::isDown);
        assertThat(result.simulation().events())
                .extracting(Event::message)
                .contains(
                        "Scaled apps/v1.Deployment default/web from 0 to 1, triggered by s0-kafka",
                        "Deactivated apps/v1.Deployment default/web from 4 to 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | minReplicaCount: 2 | 0 | 3 | 2
            '' | minReplicaCount: 2, idleReplicaCount: 0 | 0 | 0 | 0
            '' | initialCooldownPeriod: 120 | 0 | 3 | 0
            '' | maxReplicaCount: 5 | 90 | 5 | 5
            'autoscaling.keda.sh/paused: "true"' | '' | 90 | 3 | 3
            'autoscaling.keda.sh/paused: "false"' | '' | 0 | 0 | 0
            'autoscaling.keda.sh/paused-replicas: "2"' | '' | 90 | 2 | 2
            'autoscaling.keda.sh/paused-scale-in: "true"' | '' | 0 | 3 | 3
            'autoscaling.keda.sh/paused-scale-out: "true"' | '' | 90 | 3 | 3
            'autoscaling.keda.sh/force-activation: "true"' | '' | 0 | 3 | 1
            """)
    void boundsAndAnnotationsDecideTheSize(String annotation, String spec, int lag, int early, int late) {
        Scenario scenario =
                onPool("signals: {q: " + lag + "}", WEB, scaled("annotations: {" + annotation + "}", LAG, spec));
        assertThat(sizes(scenario, "1m", "20m")).containsExactly(early, late);
    }

    @Test
    void aCronTriggerFollowsItsZoneAndALossWaitsForItsNextWindow() {
        Scenario saturday = onPool("startTime: 2025-01-04T00:00:00Z", WEB, scaled("", OFFICE, ""));
        assertThat(sizes(saturday, "12h", "54h59m", "55h2m", "65h4m", "65h5m")).containsExactly(0, 0, 5, 5, 0);
        Survival survival = WhatIf.of(saturday).survive("zone");
        assertThat(survival.at()).isBetween(Duration.ofHours(55), Duration.ofHours(56));
        assertThat(survival.losses().get(0).workloads().get(0).readyAfter()).isEqualTo(5);
    }

    @Test
    void aHeldCronTriggerLetsTheClusterSettle() {
        Play play = onPool("", WEB, scaled("", OFFICE, "")).start(1);
        assertThat(sizeAt(play.simulation(), "9h")).isEqualTo(5);
        play.holdLoad();
        assertThat(play.simulation().runUntilSettled(Duration.ofMinutes(1))).isTrue();
        assertThat(sizeAt(play.simulation(), "22h")).isEqualTo(5);
    }

    @Test
    void aCpuTriggerScalesByUsage() {
        String cpu = "{type: cpu, metricType: Utilization, metadata: {value: '50'}}";
        Scenario scenario = onPool(
                "behaviours: [{selector: app=web, totalCpu: 1500m}]", WEB, scaled("", cpu, "minReplicaCount: 1"));
        assertThat(sizes(scenario, "10m")).containsExactly(6);
    }

    @Test
    void itResumesAfterAPauseAndRestoresTheSizeWhenItIsDeleted() {
        String restoring = "advanced: {restoreToOriginalReplicaCount: true}";
        for (long seed = 1; seed <= 5; seed++) {
            Simulation sim = Simulation.builder()
                    .seed(seed)
                    .add(WEB + scaled("", LAG, restoring))
                    .with(Signal.of("q", "60"))
                    .build();
            assertThat(sizeAt(sim, "1m")).isEqualTo(6);
            sim.apply(scaled("annotations: {autoscaling.keda.sh/paused-replicas: '0'}", LAG, restoring));
            assertThat(sizeAt(sim, "2m")).isZero();
            assertThat(sim.server().list(Kind.HORIZONTAL_POD_AUTOSCALER)).isEmpty();
            sim.apply(scaled("", LAG, restoring));
            assertThat(sizeAt(sim, "4m")).isEqualTo(6);
            sim.delete("scaledobject/web");
            assertThat(sizeAt(sim, "5m")).isEqualTo(3);
            assertThat(sim.server().list(Kind.HORIZONTAL_POD_AUTOSCALER)).isEmpty();
            assertThat(sim.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'1.34'", "'1.37'"})
    void theAutoscalerOfADumpIsTakenOver(String release) {
        String owned = hpa(QUEUE.replace("name: q", "name: s0-kafka-orders"), "")
                .replace(
                        "metadata: {name: web}",
                        "metadata: {name: keda-hpa-web, uid: h, ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: s, controller: true}]}");
        Result result = play("kubernetes: " + release + "\nsignals: {q: 50}", WEB, scaled("uid: s", LAG, ""), owned);
        assertThat(codes(result)).isEmpty();
        assertThat(Samples.pods(result)).hasSize(5);
        assertThat(result.simulation().server().list(Kind.HORIZONTAL_POD_AUTOSCALER))
                .extracting(Unstructured::uid)
                .containsExactly("h");
        assertThat(codes(play("", WEB, owned))).contains("keda");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: aws-sqs-queue, metadata: {queueURL: u}} | '' | signals: {"web": 5}
            {type: external, name: q} | '' | of type external is not modelled
            {type: kafka, name: q} | advanced: {scalingModifiers: {formula: q, target: "1"}} | scalingModifiers
            {type: kafka, name: q} | minReplicaCount: 5, maxReplicaCount: 2 | MinReplicaCount=5
            {type: prometheus, name: q} | '' | threshold
            {type: cron, metadata: {timezone: Mars, start: 1 * * * *, end: 2 * * * *, desiredReplicas: "1"}} | '' | Mars
            """)
    void whatIsLeftOutIsAGapThatBearsOnTheTarget(String trigger, String spec, String text) {
        Result result = play(
                "signals: {q: 0}\nsteps: [{at: 20m, expect: {pods: {selector: app=web}, count: 3}}]",
                WEB,
                scaled("", trigger, spec));
        assertThat(codes(result)).containsExactly("keda");
        assertThat(result.gaps().get(0).text()).contains(text);
        assertThat(result.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(Samples.pods(result)).hasSize(3);
    }

    @Test
    void aLaterObjectThatTheWebhookWouldRefuseIsAGap() {
        Simulation sim = onPool("signals: {q: 30}", WEB, hpa(QUEUE, "")).play().simulation();
        sim.apply(scaled("", LAG, ""));
        sim.runFor(Duration.ofSeconds(1));
        assertThat(sim.warnings())
                .anyMatch(warning -> warning.contains("would refuse it: the HorizontalPodAutoscaler web"));
    }
}
