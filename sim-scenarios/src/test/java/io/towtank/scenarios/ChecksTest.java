package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    /** Pods a and b run on pool-1, c is terminating on pool-2, and d runs on pool-3, which has died. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {pods: {}, count: 3}                                                    | true  | 3
        {pods: {phase: Running, ready: true}, count: {min: 3}}                  | false | 2
        {pods: {terminating: true, node: pool-2}, count: {max: 1}}              | true  | 1
        {pods: {namespace: other}, count: {min: 1, max: 2}}                     | false | 0
        {nodes: {ready: true}, count: 2}                                        | true  | 2
        {events: {reason: Killing, kind: Pod, name: c, message: ping}, count: 1} | true | 1
        {events: {reason: Killing, message: pong}, count: 1}                    | false | 0
        {skew: {selector: app=bare, topologyKey: kubernetes.io/hostname}, max: 1} | false | 2 (pool-1: 2, pool-2: 0)
        {skew: {selector: app=bare, topologyKey: kubernetes.io/os}, max: 0}     | true  | 0 (linux: 2)
        {object: pod/a, path: spec.terminationGracePeriodSeconds, equals: 30}   | true  | 30
        {object: node/pool-1, path: spec.unschedulable, equals: false}          | true  | no such field
        {object: node/pool-1, path: spec.unschedulable, equals: true}           | false | no such field
        {object: pod/e, path: spec.priority, equals: 0}                         | false | no pod/e
        """)
    void findsWhatIsThere(String check, boolean holds, String found) {
        Result result = play(
                """
                duration: 2m
                behaviours: [{stopAfter: never}]
                steps:
                - {at: 1s, failNode: pool-3}
                - {at: 110s, delete: {target: pod/c}}
                - {at: 2m, expect: %s}
                """.formatted(check),
                document(pod("a", "pool-1")),
                document(pod("b", "pool-1")),
                document(pod("c", "pool-2")),
                document(pod("d", "pool-3")));

        assertThat(result.passed()).isEqualTo(holds);
        assertThat(result.verdicts().get(0).found()).isEqualTo(found);
    }

    @Test
    void anInvariantKeepsItsFirstBreachThoughItHealsAtTheSameInstant() {
        Result result = play("""
            steps: [{at: 1m, delete: {target: pod, selector: app=web, pick: 1}}]
            invariants: [{from: 30s, pods: {selector: app=web, ready: true}, count: {min: 3}}]
            """, WEB);

        Verdict failure = result.failures().get(0);
        assertThat(failure.at()).isEqualTo(Duration.ofMinutes(1));
        assertThat(failure.expected()).isEqualTo("at least 3 pods (app=web, ready)");
        assertThat(failure.found()).isEqualTo("2");
        assertThat(failure.position().line()).isEqualTo(5);
        Change breach = (Change) result.simulation().journal().entry(failure.entry());
        assertThat(breach.cause()).isEqualTo(result.steps().get(0).id());
        assertThat(failure.witnesses()).extracting(ApiObject::key).startsWith(breach.about());
        assertThat(failure.events()).extracting(Event::reason).contains("Started");
    }

    @Test
    void aPodThatIsRelabelledLeavesOneCheckAndJoinsAnother() {
        Result result = play("""
            steps:
            - {at: 1m, patch: {target: pod/a, merge: {metadata: {labels: {app: moved}}}}}
            - {at: 2m, expect: {pods: {selector: app=bare, namespace: default}, count: 1}}
            - {at: 2m, expect: {pods: {selector: app=moved, name: a}, count: 1}}
            - {at: 2m, expect: {skew: {selector: app=moved, topologyKey: kubernetes.io/hostname}, max: 1}}
            """, document(pod("a", "pool-1")), document(pod("b", "pool-1")));

        assertThat(result.verdicts())
                .extracting(Verdict::found)
                .containsExactly("1", "1", "1 (pool-1: 1, pool-2: 0, pool-3: 0)");
    }

    @Test
    void anInvariantIsAskedAtItsStart() {
        assertThat(play("invariants: [{from: 1m, nodes: {}, count: 2}, {nodes: {}, count: 4}]")
                        .failures())
                .extracting(Verdict::at)
                .containsExactly(Duration.ofMinutes(1), Duration.ZERO);
    }

    @Test
    void aCheckThatMatchedNothingEarnsAWarning() {
        Result result = play("""
            invariants:
            - {pods: {selector: app=wbe, phase: Failed}, count: 0}
            - {pods: {selector: app=web, phase: Failed}, count: 0}
            - {skew: {selector: app=web, topologyKey: rack}, max: 1}
            - {object: deployment/web, path: status.unavailabelReplicas, equals: 0}
            """, WEB);

        assertThat(result.passed()).isTrue();
        assertThat(result.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains(":5:", "app=wbe"),
                        warning -> assertThat(warning).contains(":7:", "rack"),
                        warning -> assertThat(warning).contains(":8:", "unavailabelReplicas"));
    }

    @Test
    void neitherChecksNorTheJournalsLimitChangeTheRun() {
        Result plain = play("duration: 1m", WEB);
        Result checked = Samples.onPool(
                        "duration: 1m\nsteps: [{at: 1m, expect: {events: {reason: Started}, count: 3}}]", WEB)
                .withSettings(builder -> builder.journalLimit(2))
                .withDecisions()
                .play();

        assertThat(checked.passed()).isTrue();
        assertThat(checked.digest()).isEqualTo(plain.digest());
        assertThat(checked.warnings()).singleElement().asString().contains("cut the result short");
    }

    @Test
    void aReasonInTheWrongCaseEarnsAWarning() {
        Result result = play("""
            behaviours: [{selector: app=web, imagePull: fails}]
            invariants:
            - {pods: {reason: ImagePullBackoff}, count: 0}
            - {events: {reason: scheduled}, count: 0}
            - {events: {reason: Evicted}, count: 0}
            """, WEB);

        assertThat(result.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains(":6:", "did you mean \"ImagePullBackOff\"?"),
                        warning -> assertThat(warning).contains(":7:", "did you mean \"Scheduled\"?"));
    }

    @Test
    void theReasonOfAnInitContainerThatFailsIsItsPods() {
        String pod = Samples.pod("p", "").replace("containers:", "initContainers: [{name: i, image: i}], containers:");
        String check = "duration: 2m\nsteps: [{at: end, expect: {pods: {reason: %s}, count: %d}}]\n";
        String failing = "behaviours: [{container: i, runFor: 1s, exitCode: 1}]";

        assertThat(play(check.formatted("CrashLoopBackOff", 1) + failing, Samples.document(pod))
                        .failures())
                .isEmpty();
        assertThat(play(check.formatted("Completed", 0), Samples.document(pod)).failures())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        30m | rest | FAILED
        2h  | 1m   | FAILED
        2h  | rest | INCONCLUSIVE
        30h | 1m   | INCONCLUSIVE
        """)
    void aRunThatStopsBeforeAStuckPodIsOverdueDoesNotPass(String max, String at, Conclusion expected) {
        Result result = play(
                "invariants: [max-pending=%s]\nsteps: [{at: %s, scale: {target: deployment/web, replicas: 4}}]"
                        .formatted(max, at),
                WEB.replace("500m", "3"));

        assertThat(result.conclusion()).isEqualTo(expected);
    }

    @Test
    void aCheckKnowsTheScopeAndNamesOfAKindThatAStepDefines() {
        Result result = play("""
                steps:
                - at: 10s
                  apply: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
                    spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets, shortNames: [wd]},
                      versions: [{name: v1, served: true, storage: true}]}}
                - {at: 20s, apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}}
                - {at: 1m, expect: {object: widget/w, exists: false}}
                - {at: 1m, expect: {object: wd/w, path: spec.size, equals: 1}}
                """);

        assertThat(result.verdicts()).extracting(Verdict::failed).containsExactly(true, false);
    }
}
