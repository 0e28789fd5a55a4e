package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.Docs;
import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.assertj.SimulationAssert;
import io.towtank.scenarios.explore.Exploration;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GapsTest {
    private static final String DATABASE = custom("postgresql.cnpg.io/v1", "Cluster", "db", "{instances: 1}");

    private static String custom(String apiVersion, String kind, String name, String spec) {
        return document(
                "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}".formatted(apiVersion, kind, name, spec));
    }

    private static String codes(Result result) {
        return result.gaps().stream().map(ListedGap::code).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            example.com/v1 | Thing | {replicas: 2} | operator
            example.com/v1 | Thing | {pools: [{instances: 1}]} | operator
            example.com/v1 | Thing | {main: {resources: {requests: {memory: 1Gi}}}} | operator
            example.com/v1 | Thing | {template: {spec: {containers: [{name: c}]}}} | operator
            example.com/v1 | Thing | {resources: {requests: {storage: 1Gi}}, limits: {rate: 5}} | ''
            example.com/v1 | Thing | {members: 3} | operator
            example.com/v1 | Thing | {size: 8Gi, servers: [{port: 80}]} | ''
            rabbitmq.com/v1beta1 | RabbitmqCluster | {} | operator
            chaos-mesh.org/v1alpha1 | PodChaos | {} | chaos
            example.com/v1 | Thing | 1 | ''
            monitoring.coreos.com/v1 | ServiceMonitor | {selector: {}, endpoints: [{port: http}]} | ''
            kafka.strimzi.io/v1beta2 | KafkaTopic | {replicas: 3} | ''
            cert-manager.io/v1 | Issuer | {acme: {solvers: [{podTemplate: {}}]}} | ''
            autoscaling.k8s.io/v1 | VerticalPodAutoscaler | {targetRef: {name: web}} | vertical-autoscaler
            autoscaling.k8s.io/v1 | VerticalPodAutoscaler | {updatePolicy: {updateMode: "Off", minReplicas: 1}} | ''
            autoscaling.k8s.io/v1 | VerticalPodAutoscaler | {updatePolicy: []} | operator
            keda.sh/v1alpha1 | ScaledObject | {scaleTargetRef: {name: web}} | keda
            flagger.app/v1beta1 | Canary | {targetRef: {name: web}} | progressive-delivery
            karpenter.sh/v1beta1 | NodePool | {} | karpenter
            autoscaling.x-k8s.io/v1 | ProvisioningRequest | {} | capacity-request
            autoscaling.x-k8s.io/v1alpha1 | CapacityBuffer | {} | capacity-request
            kyverno.io/v1 | ClusterPolicy | {validationFailureAction: Enforce, rules: [{match: {resources: {kinds: [Pod]}}}]} | policy-engine
            kyverno.io/v1 | ClusterPolicy | {rules: [{match: {resources: {kinds: [Pod]}}, validate: {pattern: {containers: [{}]}}}]} | ''
            constraints.gatekeeper.sh/v1beta1 | Labels | {match: {kinds: [{apiGroups: ["*"], kinds: [Ingress]}]}} | ''
            constraints.gatekeeper.sh/v1beta1 | Labels | {match: {kinds: [{kinds: [Pod]}]}} | policy-engine
            """)
    void aCustomResourceIsAGapOnlyIfItCouldChangePods(String apiVersion, String kind, String spec, String codes) {
        assertThat(codes(play("", WEB, custom(apiVersion, kind, "it", spec)))).isEqualTo(codes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kueue.x-k8s.io/queue-name: q | '' | kueue
            scheduling.x-k8s.io/pod-group: g | '' | pod-group
            a: b | schedulerName: volcano, | other-scheduler
            a: b | 'resourceClaims: [{name: gpu, resourceClaimName: gpu}],' | device-inventory
            a: b | 'readinessGates: [{conditionType: lb}],' | readiness-gate
            a: b | 'os: {name: linux}, serviceAccountName: from-elsewhere,' | ''
            """)
    void aGapOfManyPodsIsToldOnceOfTheirWorkload(String label, String spec, String codes) {
        Result result = play(
                "",
                custom(
                        "apps/v1",
                        "Deployment",
                        "web",
                        "{replicas: 3, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web, %s}}, spec: {%s containers: [{name: c, image: c}]}}}"
                                .formatted(label, spec)));

        assertThat(codes(result)).isEqualTo(codes);
        assertThat(result.gaps())
                .allMatch(gap -> gap.object().equals("default/deployment/web")
                        && gap.position().equals("scenario:8:1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '{readyPods: deployment/web, min: 3}' | PASSED
            '{readyPods: deployment/web, min: 4}' | FAILED
            '{pods: {selector: app=web}, count: 3}' | PASSED
            '{pods: {namespace: other}, count: 0}' | PASSED
            '{events: {kind: Deployment, name: web}, count: 1}' | PASSED
            '{nodes: {name: pool-1}, count: 1}' | PASSED
            '{pods: {}, count: 3}' | INCONCLUSIVE
            '{pods: {}, count: 4}' | INCONCLUSIVE
            '{nodes: {}, count: 3}' | INCONCLUSIVE
            '{pods: {namespace: default, phase: Pending}, count: 0}' | INCONCLUSIVE
            '{pods: {selector: cnpg.io/cluster=db}, count: 1}' | INCONCLUSIVE
            '{pods: {selector: "app in (web,db)"}, count: 4}' | INCONCLUSIVE
            '{pods: {selector: "tier!=x"}, count: 3}' | INCONCLUSIVE
            '{pods: {name: db-1}, count: 1}' | INCONCLUSIVE
            '{object: cluster/db, path: status.ready, equals: true}' | INCONCLUSIVE
            """)
    void aGapBearsOnTheChecksThatAreAboutIt(String check, Conclusion conclusion) {
        Result result = play("steps: [{at: 1m, expect: " + check + "}]", WEB, DATABASE);

        assertThat(result.conclusion()).isEqualTo(conclusion);
        assertThat(result.passed()).isEqualTo(conclusion == Conclusion.PASSED);
        assertThat(result.gaps())
                .singleElement()
                .matches(gap -> gap.bears() == (conclusion == Conclusion.INCONCLUSIVE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web | '{readyPods: deployment/web, min: 3}' | INCONCLUSIVE
            web | '{pods: {selector: app=web}, count: 3}' | INCONCLUSIVE
            web | '{object: service/web, path: spec.type, equals: ClusterIP}' | INCONCLUSIVE
            other | '{object: service/web, path: spec.type, equals: ClusterIP}' | PASSED
            other | '{readyPods: deployment/web, min: 3}' | PASSED
            """)
    void whatScalesAWorkloadBearsOnItsPods(String target, String check, Conclusion conclusion) {
        Result result = play(
                "steps: [{at: 1m, expect: " + check + "}]",
                WEB,
                custom("v1", "Service", "web", "{selector: {app: web}, ports: [{port: 80}]}"),
                custom("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "v", "{targetRef: {name: " + target + "}}"));

        assertThat(result.conclusion()).isEqualTo(conclusion);
        assertThat(result.failures().isEmpty()).isEqualTo(result.passed());
    }

    @Test
    void aFailureWithoutAGapOutweighsAnInconclusiveCheck() {
        Result result = play("invariants: [max-pending=1m, 'min-ready=deployment/web:4']", WEB, DATABASE);

        assertThat(result.conclusion()).isEqualTo(Conclusion.FAILED);
        assertThat(result.failures())
                .extracting(Verdict::conclusion)
                .containsExactly(Conclusion.FAILED, Conclusion.INCONCLUSIVE);
        assertThat(result.conclusiveFailures())
                .singleElement()
                .matches(failure -> failure.expected().contains("web"));
    }

    @Test
    void nothingHasPassedWhereNothingWasAsked() {
        assertThat(play("", WEB, DATABASE).conclusion()).isEqualTo(Conclusion.UNCHECKED);
        assertThat(play("assume: [never-asked]\nsteps: [{when: {nodes: {}, count: 9}, expect: no-rejections}]", WEB)
                        .conclusion())
                .isEqualTo(Conclusion.UNCHECKED);
    }

    @ParameterizedTest
    @CsvSource({
        "operator, PASSED",
        "cluster/db, PASSED",
        "clusters.postgresql.cnpg.io/db, PASSED",
        "default/cluster/db, PASSED",
        "other/cluster/db, INCONCLUSIVE",
        "cluster/d, INCONCLUSIVE",
        "kueue, INCONCLUSIVE"
    })
    void aGapIsAssumedAwayByItsCodeOrItsObject(String word, Conclusion conclusion) {
        Scenario scenario = onPool("invariants: [max-pending=1m]", DATABASE);

        assertThat(scenario.withAssumption(word).play().conclusion()).isEqualTo(conclusion);
    }

    @ParameterizedTest
    @CsvSource({"opertor, operator", "cluster/bd, cluster/db"})
    void aMisspeltAssumptionGetsAHint(String word, String meant) {
        assertThat(onPool("", DATABASE).withAssumption(word).play().warnings())
                .contains("assume: unknown gap \"" + word + "\"; did you mean \"" + meant + "\"?");
    }

    @Test
    void anAssumptionOfAnotherFormIsRefusedAtItsPlace() {
        assertThatThrownBy(() -> play("assume: [cluster/]"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("scenario:4:12");
    }

    @Test
    void theManualsExampleIsAsItSays() throws IOException {
        String example = Docs.block("verdicts.md", "yaml", "assume");

        assertThat(Scenario.parse(example).play().conclusion()).isEqualTo(Conclusion.PASSED);
        assertThat(Scenario.parse(example.replace("[cluster/db]", "[]")).play().conclusion())
                .isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @Test
    void anOperatorThatOwnsASimulatedWorkloadIsNoGap() {
        String owner =
                "ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: db, uid: u, controller: true}]";
        String resource = DATABASE.replace("name: db", "name: db, uid: u");

        assertThat(codes(play("", resource, WEB.replace("{name: web}", "{name: web, " + owner + "}"))))
                .isEmpty();
        assertThat(play("", document(Samples.pod("db-1", "pool-1").replace("labels:", owner + ", labels:")))
                        .gaps())
                .extracting(ListedGap::object)
                .containsExactly("default/cluster/db");
    }

    @Test
    void aReferenceThatAChangeBringsInIsAGapUntilItsObjectComes() {
        String step =
                "{at: 1m, patch: {target: deployment/web, strategic: {spec: {template: {spec: {serviceAccountName: new}}}}}}";
        String account = "{at: 2m, apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: new}}}";

        assertThat(play("steps: [" + step + "]", WEB).diagnostics())
                .singleElement()
                .returns("missing-reference", Diagnostic::code)
                .returns(Duration.ofMinutes(1), Diagnostic::at);
        assertThat(codes(play("steps: [" + step + ", " + account + "]", WEB))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Validating | pods | '' | '' | ''
            Validating | pods | '' | '{at: 1m, delete: {target: pod, selector: app=web}}' | ''
            Mutating | pods | '' | '' | ''
            Mutating | pods | 'objectSelector: {matchLabels: {app: web}},' | '' | mutating-webhook
            Mutating | pods | 'objectSelector: {matchLabels: {app: db}},' | '' | ''
            """)
    void aWebhookIsAGapWhenItWouldChangeAPod(String kind, String resource, String more, String step, String codes) {
        String webhook = document(
                ("{apiVersion: admissionregistration.k8s.io/v1, kind: %sWebhookConfiguration, metadata: {name: w}, webhooks: [{name: a.example.com, %s"
                                + " clientConfig: {service: {name: web, namespace: default}}, rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [%s]}]}]}")
                        .formatted(kind, more, resource));

        assertThat(codes(play(
                        "steps: [" + step + "]",
                        WEB,
                        webhook,
                        custom("v1", "Service", "web", "{selector: {app: web}, ports: [{port: 80}]}"))))
                .isEqualTo(codes);
    }

    @Test
    void aGapIsKeptAfterTheLimitOfWarnings() {
        Simulation sim = onPool("").start(1).simulation();
        IntStream.range(0, 300).forEach(i -> sim.world().warn("warning " + i));
        sim.apply(DATABASE);

        assertThat(sim.diagnostics()).hasSize(202).last().matches(Diagnostic::isGap);
    }

    @Test
    void anAssertionOnWhichAGapBearsFailsAndSaysHowToAssumeIt() {
        Simulation sim = play("", WEB, DATABASE).simulation();

        SimulationAssert.assertThat(sim).pods("app=web").hasSize(3);
        assertThatThrownBy(() -> SimulationAssert.assertThat(sim)
                        .eventually(Duration.ofMinutes(1), it -> it.pods().hasSize(3)))
                .hasMessageContainingAll("INCONCLUSIVE", "default/cluster/db", "sim.assume(\"cluster/db\")");
        sim.assume("cluster/db");
        SimulationAssert.assertThat(sim).pods().hasSize(3);
    }

    @Test
    void aGapBearsOnEveryQuestionAboutTheWholeCluster() {
        Scenario scenario = onPool("", WEB, DATABASE);
        List<Document> pod = Manifests.parse(Samples.pod("p", ""), "pod");

        assertThat(WhatIf.of(scenario).survive("zone").toText())
                .contains("INCONCLUSIVE", "3 of 3 losses survived")
                .doesNotContain("SURVIVED");
        assertThat(WhatIf.of(scenario).survive("zone").survived()).isFalse();
        assertThat(WhatIf.of(scenario.withAssumption("operator"))
                        .survive("zone")
                        .conclusion())
                .isEqualTo(Conclusion.PASSED);
        assertThat(WhatIf.of(scenario).capacity(pod, "pod").conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(Sweep.of(1, 2).compare(List.of(onPool("", WEB), scenario)).conclusion())
                .isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(WhatIf.of(onPool("")).survive("zone").conclusion()).isEqualTo(Conclusion.UNCHECKED);
    }

    @ParameterizedTest
    @CsvSource({"3, INCONCLUSIVE", "1, FAILED"})
    void aHindranceLeavesALossThatFailsAnywayAFailure(int replicas, Conclusion conclusion) {
        String onOneDisk = WEB.replace("replicas: 3", "replicas: " + replicas)
                .replace(
                        "      containers:",
                        "      volumes: [{name: d, gcePersistentDisk: {pdName: d, readOnly: true}}]\n      containers:");

        assertThat(WhatIf.of(onPool("", onOneDisk)).survive("zone").conclusion())
                .isEqualTo(conclusion);
    }

    @Test
    void anOperatorBearsOnTheWorkloadThatItsResourceNames() {
        String canary =
                custom("example.com/v1", "Canary", "c", "{replicas: 1, workloadRef: {kind: Deployment, name: web}}");

        assertThat(play("invariants: ['min-ready=deployment/web:3']", WEB, canary)
                        .conclusion())
                .isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @Test
    void aGapOfTheCopiesThatAreCountedIsToldOfTheirWorkload() {
        List<Document> queued = Manifests.parse(
                WEB.replace("{name: web}", "{name: web, labels: {kueue.x-k8s.io/queue-name: q}}"), "web");

        assertThat(WhatIf.of(onPool("")).capacity(queued, "web").gaps())
                .singleElement()
                .returns("kueue", ListedGap::code)
                .returns("default/deployment/web", ListedGap::object);
    }

    @Test
    void anOutageThatOutlastsTheRunIsNoPass() {
        Result result = play(
                "invariants: [{downtime: deployment/web, max: 48h}]\nsteps: [{at: 1m, failNode: {selector: towtank/node-group=pool}}]",
                WEB);

        assertThat(result.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @Test
    void shardsKeepTheirGapsAndTheirVerdict() {
        Scenario scenario = onPool("invariants: [max-pending=1m]", WEB, DATABASE);
        Sweep sweep = Sweep.of(1, 4);
        List<Exploration> shards = IntStream.range(0, 2)
                .mapToObj(i -> Exploration.fromJson(
                        sweep.withShard(i + "/2").explore(scenario).toJson(), "shard"))
                .toList();

        Exploration merged = Exploration.merge(shards);

        assertThat(merged.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(merged.toJson()).isEqualTo(sweep.explore(scenario).toJson());
        assertThat(merged.toText())
                .contains("INCONCLUSIVE", "--assume cluster/db")
                .doesNotContain("PASSED");
    }
}
