package io.towtank.scenarios.admission;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Container;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;

class InjectionTest {
    private static final String MESH = document(
            "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {istio-injection: enabled}}}");
    private static final String DUMP = WEB.replace("replicas: 3", "replicas: 1") + """
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: web-abc-1
          uid: p
          labels: {app: web, pod-template-hash: abc}
          ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, uid: r, controller: true}]
        spec:
          nodeName: pool-1
          containers:
            - {name: web, image: "web:1", resources: {requests: {cpu: 700m, memory: 1Gi}}}
            - {name: proxy, image: "proxy:1", resources: {requests: {cpu: 100m}}, volumeMounts: [{name: certs, mountPath: /c}]}
          volumes: [{name: certs, emptyDir: {}}]
        status: {phase: Running}
        """;

    private static Result after(String template) {
        return play(
                "steps: [{at: 1m, patch: {target: deployment/web, strategic: {spec: {template: " + template + "}}}}]",
                MESH,
                DUMP);
    }

    private static List<Long> cpu(Result result) {
        return Samples.pods(result).stream()
                .map(pod -> pod.spec().requests().cpu())
                .toList();
    }

    @Test
    void replacementsGetWhatTheDumpShowsWasAdded() {
        Result replaced = play("steps: [{at: 1m, delete: {target: pod/web-abc-1}}]", MESH, DUMP);
        Result rolled = after("{spec: {containers: [{name: web, image: 'web:2'}]}}");

        assertThat(List.of(replaced, rolled)).allSatisfy(result -> {
            assertThat(cpu(result)).containsExactly(800L);
            assertThat(result.gaps()).isEmpty();
        });
        assertThat(Samples.pods(rolled).get(0).spec().containers())
                .extracting(Container::image)
                .containsExactly("web:2", "proxy:1");
    }

    @Test
    void aPodThatOptsOutGetsNothing() {
        Result result = after("{metadata: {labels: {sidecar.istio.io/inject: 'false'}}}");

        assertThat(cpu(result)).containsExactly(500L);
        assertThat(result.gaps()).isEmpty();
    }

    @Test
    void whatNoPodShowsIsAGap() {
        Result resized = after("{spec: {containers: [{name: web, resources: {requests: {cpu: 1}}}]}}");

        assertThat(cpu(resized)).containsExactly(1100L);
        assertThat(resized.gaps()).extracting(ListedGap::code).containsExactly("mutating-webhook");
        assertThat(play("", MESH, WEB).gaps()).extracting(ListedGap::code).containsExactly("mutating-webhook");
    }
}
