package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        duraton: 1m                                                      | did you mean "duration"
        duration: 10 minutes                                             | is not a duration
        startTime: yesterday                                             | yesterday
        components: [schedular]                                          | did you mean "scheduler"
        controllers: {flags: {node-monitor-grace-perod: 1s}}             | did you mean "node-monitor-grace-period"
        steps: [{at: 1s, aply: {}}]                                      | did you mean "apply"
        steps: [{failNode: pool-1}]                                      | needs either at or when
        steps: [{at: 1s}]                                                | needs an action
        steps: [{at: 1s, failNode: pool-1, drain: pool-1}]               | takes one action
        steps: [{at: 2s..1s, failNode: pool-1}]                          | ends before it starts
        steps: [{at: end, failNode: pool-1}]                             | only an expectation
        steps: [{at: 1s, failNode: }]                                    | is empty
        steps: [{at: 1s, failNode: pol-1}]                               | did you mean "pool-1"
        steps: [{at: 1s, failNode: {node: pool-1, pick: 1}}]             | needs a selector
        steps: [{at: 1s, stopComponent: kublet}]                         | did you mean "kubelet"
        steps: [{at: 1s, stockout: {nodeGroup: poll}}]                   | did you mean "pool"
        steps: [{at: 1s, delete: {target: deploymnt/web}}]               | did you mean "deployment"
        steps: [{at: 1s, delete: {target: pod}}]                         | is not KIND/NAME
        steps: [{at: 1s, scale: {target: pod/p, replicas: 1}}]           | not a pod
        steps: [{at: 1s, patch: {target: deploy/web}}]                   | either merge or strategic
        invariants: [{pod: {}, count: 0}]                                | did you mean "pods"
        invariants: [{pods: {}}]                                         | count: is required
        invariants: [{pods: {}, count: {min: 2, max: 1}}]                | 1 is below the min, 2
        invariants: [{pods: {phase: Runing}, count: 0}]                  | did you mean "Running"
        invariants: [{pods: {node: pool-9}, count: 0}]                   | unknown node
        invariants: [{object: deploy/web, path: "a..b", equals: 1}]      | is not a path
        invariants: [{object: deploy/web, path: a}]                      | equals: is required
        invariants: [{rejections: {node: pool-9}, count: 0}]             | unknown node
        invariants: [{wouldEvict: {node: pool-9}, count: 0}]             | unknown node
        steps: [{at: 1s, failNode: {node: {node: pool-1}}}]              | unknown field "node"
        steps: [{at: 1s, failNode: {node: {pick: 1}}}]                   | selector: is required
        steps: [{at: 1s, failNode: {zone: a}}]                           | selector: topology.kubernetes.io/zone=a
        invariants: [{pods: {selector: {app: web}}, count: 0}]           | such as app=web
        arrivals: [{every: 1s, count: 1, spec: {affinity: {podAfinity: {}}}}] | "podAffinity"
        arrivals: [{every: 1s, count: 1, spec: {tolerations: all}}]      | tolerations: expected a list
        include: [no-such-folder]                                        | there is no file or folder
        """)
    void refusesAMistakeBeforeAnyTimePasses(String line, String cause) {
        assertThatThrownBy(() -> Samples.onPool(line, WEB).start(1))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("scenario:4:")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {at: 1s, scale: {target: deploy/wbe, replicas: 1}}                      | did you mean "web"
        {at: 1s, restart: {target: deploy/web, namespace: shop}}                | did you mean "namespace: default"
        {at: 1s, patch: {target: deploy/web, merge: {spec: {replicas: many}}}}  | replicas
        {at: 1s, removeStaticPod: {node: pool-1, name: ghost}}                  | ghost
        {at: 2m, expect: {nodes: {}, count: 3}}                                 | after the end of the run
        """)
    void refusesAStepThatCannotBeDone(String step, String cause) {
        assertThatThrownBy(() -> Samples.play("duration: 1m\nsteps: [" + step + "]", WEB))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("scenario:5:")
                .hasMessageContaining(cause);
    }

    @Test
    void refusesAMisspeltOrSecondScenario() {
        assertThatThrownBy(() -> Scenario.parse("{apiVersion: towtank/v1, kind: Senario}"))
                .hasMessageContaining("did you mean \"Scenario\"");
        assertThatThrownBy(() -> Scenario.parse(text("seed: 1", "---\n" + text("seed: 2"))))
                .hasMessageContaining("a second Scenario; the first is at scenario:1:1");
        assertThatThrownBy(() -> Scenario.parse(text("timing: {mirorPod: 1s}")))
                .hasMessageContaining("did you mean \"mirrorPod\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        towtank/v2       | towtank/v2 needs a later release of Towtank; this one reads towtank/v1
        towtank/v2alpha1 | needs a later release
        towtank.io/v1    | did you mean "towtank/v1"
        v1               | known: towtank/v1
        """)
    void namesAnotherVersionBeforeItsFields(String version, String cause) {
        assertThatThrownBy(() -> Scenario.parse(text("novelty: 1").replace("towtank/v1", version)))
                .hasMessageStartingWith("scenario:1:")
                .hasMessageContaining(cause);
    }

    @Test
    void aSectionWithoutAValueIsLeftOut() {
        Result result = Samples.play("components:\nstartTime:\nautoscaler:", WEB);

        assertThat(Samples.pods(result)).hasSize(3).allMatch(Pod::isReady);
        assertThat(result.simulation().isRunning("autoscaler")).isFalse();
    }

    @Test
    void anInvariantMayAskThatAFieldIsAbsent() {
        String absent = "invariants: [{object: deployment/web, path: %s, equals: null}]";

        assertThat(Samples.play(absent.formatted("spec.paused"), WEB).passed()).isTrue();
        assertThat(Samples.play(absent.formatted("spec.replicas"), WEB).passed())
                .isFalse();
    }

    @Test
    void anExpectationMayBeGivenInAWord() {
        Result result = Samples.play("steps: [{at: 1m, expect: min-ready=deployment/web:4}]", WEB);

        assertThat(result.failures()).singleElement().asString().contains("at least 4 serving pods");
    }

    @Test
    void includesEachFileOnceAndGivesItsDocumentsBack() throws IOException {
        Files.createDirectory(folder.resolve("k8s"));
        Files.writeString(folder.resolve("k8s/p.yaml"), pod("p", ""));
        Path file = Files.writeString(folder.resolve("s.yaml"), text(Samples.POOL + "include: [k8s, k8s/p.yaml]"));

        Scenario scenario = Scenario.load(file);
        Result result = scenario.play();

        assertThat(Samples.pods(result)).singleElement().matches(Pod::isReady);
        assertThat(scenario.name()).isEqualTo("s");
        assertThat(result.replayCommand()).contains("towtank run " + file + " --seed 1");
        assertThat(scenario.withActor("idle", context -> {}).play().replayCommand())
                .isEmpty();
        assertThat(Scenario.load(folder).play().digest()).isEqualTo(result.digest());
        Files.delete(folder.resolve("k8s/p.yaml"));
        assertThat(Scenario.of(scenario.documents(), "copy").play().digest()).isEqualTo(result.digest());
    }

    @ParameterizedTest
    @CsvSource({"a.yaml", "b.yaml", "."})
    void refusesACycleOfIncludes(String included) throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), text("include: [" + included + "]"));
        Files.writeString(folder.resolve("b.yaml"), text("include: [a.yaml]"));

        assertThatThrownBy(() -> Scenario.load(file))
                .hasMessageStartingWith(file + ":4:")
                .hasMessageContaining("cycle");
    }

    @Test
    void aStartTimeMayBeWrittenAsYamlToolsDo() {
        Play play = Samples.onPool("startTime: 2030-05-01 14:00:00+02:00").start(1);

        assertThat(play.simulation().now()).isEqualTo(Instant.parse("2030-05-01T12:00:00Z"));
    }

    @Test
    void aPlayIsArmedButHasNotRun() {
        Play play = Samples.onPool("startTime: 2030-05-01T12:00:00Z\nsteps: [{at: 1m, apply: " + pod("p", "") + "}]")
                .withActor("greeter", context -> context.warn("hello"))
                .start(7);

        assertThat(play.simulation().now()).isEqualTo(Instant.parse("2030-05-01T12:00:00Z"));
        assertThat(play.simulation().isSettled()).isFalse();
        Result result = play.finish();
        assertThat(result.endedAt()).isEqualTo(Duration.ofMinutes(1));
        assertThat(result.warnings()).containsExactly("hello");
        assertThat(result.replayCommand()).isEmpty();
    }

    @Test
    void aClusterThatNeverSettlesStopsAtTheHorizon() {
        Result result = Samples.play("behaviours: [{runFor: 1h, exitCode: 1}]", document(pod("p", "")));

        assertThat(result.endedAt()).isEqualTo(Duration.ofHours(24));
        assertThat(result.warnings()).singleElement().asString().contains("did not settle");
    }

    @Test
    void aChangedCopyKeepsTheRestAndLeavesTheOriginalAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("s.yaml"), text(Samples.POOL + "duration: 1m"));
        Path more = Files.writeString(folder.resolve("web.yaml"), WEB);
        Scenario scenario = Scenario.load(file);

        Scenario changed = scenario.with(more).withHunting().withDecisions();
        Result result = changed.play(3);

        assertThat(changed.file()).isEqualTo(file.toString());
        assertThat(changed.duration()).contains(Duration.ofMinutes(1));
        assertThat(changed.isHunting()).isTrue();
        assertThat(changed.replayCommand(3)).contains("towtank run " + file + " --with " + more + " --hunt --seed 3");
        assertThat(result.seed()).isEqualTo(3);
        assertThat(result.decisions().orElseThrow()).hasSize(3);
        assertThat(changed.withOnly(scenario.documents()).play().decisions().orElseThrow())
                .isEmpty();
        assertThat(scenario.isHunting()).isFalse();
        assertThatThrownBy(
                        () -> scenario.withSettings(builder -> builder.seed(9)).play(3))
                .hasMessageContaining("must not set the seed");
        assertThatThrownBy(() ->
                        scenario.withSettings(builder -> builder.hunt(true)).play(3))
                .hasMessageContaining("must not set the hunting mode");
        assertThat(scenario.play().decisions()).isEmpty();
    }

    @Test
    void aVerdictSaysWhenWhatMustHold() {
        Result result = Samples.play("steps: [{at: 1m, expect: {nodes: {}, count: 4}}]\ninvariants: [no-rejections]");

        assertThat(result.verdicts())
                .extracting(Verdict::occasion, Verdict::title, Verdict::failed)
                .containsExactly(
                        tuple("at 1m", "at 1m: 4 nodes", true),
                        tuple("always", "always: no pods rejected by a kubelet", false));
    }

    @Test
    void aResultListsWhatADryRunWouldEvict() {
        Result result = Samples.play(
                "duration: 3m\ndescheduler: {interval: 2m, dryRun: true}",
                document(pod("p", "")
                        .replace("labels:", "annotations: {descheduler.alpha.kubernetes.io/evict: ''}, labels:")),
                document(
                        "{apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy, profiles: [{name: main, pluginConfig:"
                                + " [{name: PodLifeTime, args: {maxPodLifeTimeSeconds: 60}}], plugins: {deschedule: {enabled: [PodLifeTime]}}}]}"));

        assertThat(result.wouldEvict())
                .map(each -> each.pod() + " " + each.strategy())
                .containsExactly("default/p PodLifeTime");
    }
}
