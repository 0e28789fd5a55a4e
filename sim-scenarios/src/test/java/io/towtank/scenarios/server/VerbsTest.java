package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.DEPLOYMENTS;
import static io.towtank.scenarios.server.Rig.MAPS;
import static io.towtank.scenarios.server.Rig.PODS;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Workload;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.Rig.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerbsTest {
    private static final String WEB = DEPLOYMENTS + "/web";

    private final Rig rig = new RestRig();

    @Test
    void anUpdateOfAnOldVersionConflicts() {
        Reply created = rig.post(MAPS, "{metadata: {name: a}, data: {k: one}}").is(201);
        Reply updated = rig.put(MAPS + "/a", created.body().with("data", Fields.of("k", "two")))
                .is(200);

        assertThat(rig.put(MAPS + "/a", created.body()).is(409).at("reason")).isEqualTo("Conflict");
        assertThat(rig.post(MAPS, "{metadata: {name: a}}").is(409).at("reason")).isEqualTo("AlreadyExists");
        assertThat(rig.put(MAPS + "/a", updated.body()).is(200).body()).isEqualTo(updated.body());
        assertThat(rig.delete(MAPS + "/a").is(200).at("details.uid")).isEqualTo(created.at("metadata.uid"));
        assertThat(rig.get(MAPS + "/a").is(404).at("message")).isEqualTo("configmaps \"a\" not found");
        assertThat(rig.post("/api/v1/namespaces/none/configmaps", "{metadata: {name: a}}")
                        .is(404)
                        .at("details.kind"))
                .isEqualTo("namespaces");
    }

    @Test
    void theSubresourceResizeTakesOnlyResources() {
        String pods = "/api/v1/namespaces/default/pods";
        String type = "application/strategic-merge-patch+json";
        String patch = "{spec: {containers: [{name: c, image: b, resources: {requests: {cpu: '2'}}}]}}";
        String policy =
                "{spec: {containers: [{name: c, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}";
        rig.post(
                        pods,
                        "{metadata: {name: p}, spec: {containers: [{name: c, image: a, resources: {requests: {cpu: '1'}}}]}}")
                .is(201);

        rig.send("PATCH", pods + "/p", type, patch).is(422);
        rig.send("PATCH", pods + "/p/resize", type, policy).is(422);
        Reply resized = rig.send("PATCH", pods + "/p/resize", type, patch).is(200);

        assertThat(resized.at("spec.containers[0].resources.requests.cpu")).isEqualTo("2");
        assertThat(resized.at("spec.containers[0].image")).isEqualTo("a");
        assertThat(resized.at("metadata.generation")).isEqualTo("2");
    }

    @Test
    void aYamlBodyIsReadAsAManifestIs() {
        Reply created =
                rig.raw("POST", MAPS, "application/yaml", "{\"metadata\": {name: a, labels: &l {k: v}}, data: *l}");

        assertThat(created.is(201).at("data.k")).isEqualTo("v");
    }

    @Test
    void thePagesOfAListShowOneMoment() {
        for (String name : List.of("e", "d", "c", "b", "a")) {
            rig.post(MAPS, "{metadata: {name: %s, labels: {vowel: '%s'}}}".formatted(name, "ae".contains(name)));
        }
        Reply first = rig.get(MAPS + "?limit=3");
        rig.delete(MAPS + "/d");
        Reply second = rig.get(MAPS + "?limit=3&continue=" + first.at("metadata.continue"));

        assertThat(first.at("items[*].metadata.name")).isEqualTo("a,b,c");
        assertThat(second.at("items[*].metadata.name")).isEqualTo("d,e");
        assertThat(second.body().object("metadata"))
                .isEqualTo(Fields.of("resourceVersion", first.at("metadata.resourceVersion")));
        assertThat(rig.get(MAPS + "?labelSelector=vowel%3Dtrue&fieldSelector=metadata.name!%3Da")
                        .at("items[*].metadata.name"))
                .isEqualTo("e");
        rig.get(MAPS + "?continue=999-1").is(410);
    }

    @Test
    void theThreePatchesTreatListsEachInTheirWay() {
        rig.sim.apply(Workload.deployment("web", 1));
        String side = "{spec: {template: {spec: {containers: [{name: side, image: s}]}}}}";
        String containers = "spec.template.spec.containers[*].name";

        assertThat(rig.send("PATCH", WEB, "application/strategic-merge-patch+json", side)
                        .at(containers)
                        .split(","))
                .hasSize(2);
        assertThat(rig.merge(WEB, side).at(containers)).isEqualTo("side");
        String guarded =
                "[{\"op\":\"test\",\"path\":\"/spec/replicas\",\"value\":1},{\"op\":\"replace\",\"path\":\"/spec/replicas\",\"value\":4}]";
        assertThat(rig.raw("PATCH", WEB, "application/json-patch+json", guarded).at("spec.replicas"))
                .isEqualTo("4");
        rig.raw("PATCH", WEB, "application/json-patch+json", guarded).is(422);
    }

    @Test
    void statusAndScaleAreWrittenThroughTheirOwnPaths() {
        rig.sim.apply(Workload.deployment("web", 1));
        String both = "{spec: {replicas: %d}, status: {replicas: %<d}}";

        assertThat(rig.merge(WEB, both.formatted(2)).at("status")).isEqualTo("{}");
        Reply status = rig.merge(WEB + "/status", both.formatted(3));
        assertThat(List.of(status.at("spec.replicas"), status.at("status.replicas"), status.at("metadata.generation")))
                .containsExactly("2", "3", "2");
        Reply scale = rig.get(WEB + "/scale");
        assertThat(scale.at("status.selector")).isEqualTo("app=web");
        rig.put(WEB + "/scale", scale.body().with("spec", Fields.EMPTY)).is(200);
        assertThat(rig.get(WEB).at("spec.replicas")).isEqualTo("0");
        rig.put(WEB + "/scale", scale.body()).is(409);
    }

    @Test
    void aDryRunDefaultsAndValidatesButWritesNothing() {
        long version = rig.sim.journal().lastId();

        Reply pod = rig.post(
                        PODS + "?dryRun=All",
                        "{metadata: {generateName: p-}, spec: {containers: [{name: c, image: i}]}}")
                .is(201);
        Reply invalid = rig.post(PODS + "?dryRun=All", "{metadata: {name: p}, spec: {containers: []}}")
                .is(422);

        assertThat(pod.at("spec.restartPolicy")).isEqualTo("Always");
        assertThat(invalid.at("details.causes[0].field")).isEqualTo("spec.containers");
        assertThat(rig.sim.journal().lastId()).isEqualTo(version);
    }

    @Test
    void anUnknownFieldIsDroppedWithAWarningOrRefused() {
        String pod = "{metadata: {name: p}, spec: {containers: [{name: c, image: i, imgae: x}]}}";

        assertThat(rig.post(PODS + "?fieldValidation=Strict", pod).is(400).at("message"))
                .contains("unknown field \"spec.containers[0].imgae\"");
        Reply created = rig.post(PODS, pod).is(201);
        assertThat(created.warnings()).containsExactly("unknown field \"spec.containers[0].imgae\"");
        assertThat(created.at("spec.containers[0].imgae")).isEmpty();
    }

    @Test
    void deletionPropagatesAsItIsAsked() {
        rig.sim.apply(Workload.deployment("web", 1), Workload.deployment("kept", 1));
        rig.sim.runUntilSettled();

        assertThat(rig.delete(WEB + "?propagationPolicy=Foreground").at("metadata.finalizers[0]"))
                .isEqualTo("foregroundDeletion");
        rig.send("DELETE", DEPLOYMENTS + "/kept", "application/json", "{propagationPolicy: Orphan}")
                .is(200);
        rig.sim.runUntilSettled();

        assertThat(rig.get(DEPLOYMENTS).at("items")).isEqualTo("[]");
        assertThat(rig.get(PODS).at("items[*].metadata.labels.app")).isEqualTo("kept");
    }

    @Test
    void aBudgetRefusesAnEviction() {
        rig.sim.apply(Workload.pod("p").label("app", "p"));
        rig.sim.apply(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: p}}}}");
        rig.sim.runUntilSettled();

        rig.post(PODS + "/p/eviction", "{metadata: {name: p}}").is(429);
        rig.delete("/apis/policy/v1/namespaces/default/poddisruptionbudgets").is(200);
        rig.post(PODS + "/p/eviction", "{metadata: {name: p}}").is(201);

        assertThat(rig.get(PODS + "/p").at("metadata.deletionTimestamp")).isNotEmpty();
    }

    @Test
    void aServiceGetsAnAddressAndItsSlicesFollowReadiness() {
        rig.sim.apply(
                Workload.pod("good").label("app", "a"),
                Workload.pod("bad").label("app", "a").annotation("towtank/image-pull", "fails"));
        Reply service = rig.post(
                "/api/v1/namespaces/default/services",
                "{metadata: {name: a}, spec: {selector: {app: a}, ports: [{port: 80}]}}");
        rig.sim.runFor(Duration.ofMinutes(2));

        assertThat(service.at("spec.clusterIP")).startsWith("10.96.");
        assertThat(rig.get("/apis/discovery.k8s.io/v1/endpointslices")
                        .at("items[*].endpoints[?(@.conditions.ready==true)].addresses[0]"))
                .isNotEmpty()
                .isEqualTo(rig.get(PODS + "/good").at("status.podIP"));
        assertThat(rig.get(PODS + "/bad").at("status.containerStatuses[0].state.waiting.reason"))
                .isEqualTo("ImagePullBackOff");
    }

    @Test
    void eventsAreCountedAndCombinedAndServedInBothGroups() {
        rig.sim.apply(Workload.deployment("web", 12), Workload.pod("crash").annotation("towtank/run-for", "1s"));
        rig.sim.runFor(Duration.ofMinutes(2));

        Reply created = rig.get("/api/v1/events?fieldSelector=reason%3DSuccessfulCreate");
        assertThat(created.body().list("items")).hasSize(10);
        assertThat(created.at("items[?(@.count==3)].message"))
                .startsWith("(combined from similar events): Created pod: web-");
        Reply started = rig.get("/apis/events.k8s.io/v1/events?fieldSelector=regarding.name%3Dcrash,reason%3DStarted");
        long emitted = rig.sim.events().stream()
                .filter(event ->
                        event.reason().equals("Started") && event.about().name().equals("crash"))
                .count();
        assertThat(emitted).isGreaterThan(1);
        assertThat(started.at("items[*].deprecatedCount")).isEqualTo("" + emitted);

        rig.post(
                        "/apis/events.k8s.io/v1/namespaces/default/events",
                        "{metadata: {name: e}, note: hello, regarding: {name: web}}")
                .is(201);
        assertThat(rig.get("/api/v1/namespaces/default/events/e").at("message")).isEqualTo("hello");
    }

    @Test
    void aDeletionHeedsTheOptionsOfItsQuery() {
        rig.sim.apply(Workload.deployment("web", 1));
        rig.sim.runUntilSettled();

        rig.delete(WEB + "?dryRun=All&uid=other").is(409);
        rig.delete(WEB + "?orphanDependents=true").is(200);
        rig.sim.runUntilSettled();

        assertThat(rig.get(DEPLOYMENTS).at("items")).isEqualTo("[]");
        assertThat(rig.get(PODS).at("items[*].metadata.labels.app")).isEqualTo("web");
    }

    /** Each answer is that of kube-apiserver 1.34.3. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                        | {dryRun: [All], preconditions: {uid: x}}             | 409 | on Pod "p": the UID in the precondition (x) does not match | ''
        ?resourceVersion=1        | ''                                                   | 409 | the ResourceVersion in the precondition (1) does not match | ''
        ''                        | {orphanDependents: false, propagationPolicy: Orphan} | 422 | cannot be both set                                         | ''
        ''                        | {dryRun: [x]}                                        | 422 | dryRun: Unsupported value: ["x"]                           | ''
        ?dryRun=All               | ''                                                   | 200 | 30                                                         | ''
        ?dryRun=All               | {kind: DeleteOptions}                                | 200 | 30                                                         | 30
        ?gracePeriodSeconds=0     | {gracePeriodSeconds: 7}                              | 200 | 7                                                          | 7
        ?orphanDependents=false   | ''                                                   | 202 | 30                                                         | 30
        """)
    void aDeletionIsAnsweredAsByTheRealServer(String query, String body, int code, String answer, String graceLeft) {
        rig.post(PODS, "{metadata: {name: p}, spec: {nodeName: away, containers: [{name: c, image: i}]}}")
                .is(201);
        String path = PODS + "/p";
        String grace = "metadata.deletionGracePeriodSeconds";

        Rig.Reply reply =
                body.isEmpty() ? rig.delete(path + query) : rig.send("DELETE", path + query, "application/json", body);

        assertThat(reply.is(code).at(code < 400 ? grace : "message")).contains(answer);
        assertThat(rig.get(path).at(grace)).isEqualTo(graceLeft);
    }

    @Test
    void aDryRunOfADeletionAnswersAsTheDeletionWould() {
        rig.sim.apply(Workload.deployment("web", 1));

        assertThat(rig.delete(WEB + "?dryRun=All").is(200).at("kind")).isEqualTo("Status");
        assertThat(rig.get(WEB).at("kind")).isEqualTo("Deployment");
    }

    @Test
    void namespacesCannotBeDeletedAllAtOnce() {
        rig.post("/api/v1/namespaces", "{metadata: {name: a}}").is(201);

        rig.delete("/api/v1/namespaces").is(405);

        assertThat(rig.get("/api/v1/namespaces/a").at("status.phase")).isEqualTo("Active");
        assertThat(rig.get("/api/v1").at("resources[?(@.name=='namespaces')].verbs"))
                .contains("watch")
                .doesNotContain("deletecollection");
        assertThat(rig.get("/api/v1").at("resources[?(@.name=='bindings')].verbs"))
                .contains("create");
    }
}
