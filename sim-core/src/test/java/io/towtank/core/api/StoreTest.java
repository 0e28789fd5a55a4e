package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreTest {
    private static String running(String name) {
        return object(Kind.POD, name, "spec: {nodeName: node, " + APP + "}, status: {phase: Running}");
    }

    private static Pod stamped(Pod pod, String stamp) {
        return pod.withMeta(pod.meta().withAnnotation("stamp", stamp));
    }

    @Test
    void anUpdateOfAStaleVersionConflictsAndOneThatChangesNothingIsNoWrite() {
        Cluster cluster = Cluster.of(pod("p", APP));
        Pod stale = cluster.getPod("p");
        Pod fresh = cluster.server().update(stamped(stale, "1"));

        assertThatThrownBy(() -> cluster.server().update(stamped(stale, "2")))
                .hasMessageContaining("the object has been modified");
        assertThat(cluster.server().update(fresh)).isSameAs(fresh);
    }

    @Test
    void aFinalizerHoldsADeletedObject() {
        Cluster cluster = Cluster.of(pod("p, finalizers: [example.com/hold]", APP));

        Pod held = cluster.server().delete(Kind.POD.key("p"), Deletion.DEFAULT);
        assertThat(cluster.getPod("p").isTerminating()).isTrue();
        cluster.server().update(held.withMeta(held.meta().withoutFinalizer("example.com/hold")));

        assertThat(cluster.sim().pods()).isEmpty();
    }

    @Test
    void aGracePeriodIsForBoundPodsAndCanOnlyBeShortened() {
        Cluster cluster = Cluster.of(running("bound"), pod("unbound", APP));
        ApiServer server = cluster.server();
        long now = cluster.sim().world().now();

        server.list(Kind.POD).forEach(pod -> server.delete(pod.key(), Deletion.DEFAULT));
        server.delete(Kind.POD.key("bound"), Deletion.DEFAULT.withGraceSeconds(60));
        assertThat(server.list(Kind.POD))
                .extracting(pod -> pod.meta().deletionTime())
                .containsExactly(now + 30 * Times.SECOND);
        server.delete(Kind.POD.key("bound"), Deletion.DEFAULT.withGraceSeconds(0));

        assertThat(server.list(Kind.POD)).isEmpty();
    }

    @Test
    void aSecondDeletionWithoutAGracePeriodChangesNothing() {
        ApiServer server = Cluster.of(running("p")).server();
        Pod first = server.delete(Kind.POD.key("p"), Deletion.DEFAULT.withGraceSeconds(100));

        assertThat(server.delete(first.key(), Deletion.DEFAULT)).isEqualTo(first);
    }

    @Test
    void theApiServiceOfTheCoreGroupHasANameThatEndsInADot() {
        Cluster cluster =
                Cluster.of("{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.}}");

        ApiServer server = cluster.server();
        assertThat(server.list(server.kind("apiregistration.k8s.io/v1", "APIService")))
                .hasSize(1);
    }

    @Test
    void aPodIsBoundOnce() {
        Cluster cluster = Cluster.of(pod("p", APP));

        Pod bound = cluster.server().bind(cluster.getPod("p"), "one");

        assertThat(bound.status().conditions().isTrue(Condition.POD_SCHEDULED)).isTrue();
        assertThatThrownBy(() -> cluster.server().bind(bound, "two"))
                .hasMessageEndingWith("is already assigned to node \"one\"");
    }

    @Test
    void evictionsCountABudgetDown() {
        Cluster cluster = Cluster.of(
                running("a"),
                running("b"),
                object(
                        Kind.POD_DISRUPTION_BUDGET,
                        "budget",
                        "spec: {minAvailable: 1, selector: {}}, status: {observedGeneration: 1, disruptionsAllowed: 1,"
                                + " currentHealthy: 2, desiredHealthy: 1}"));

        assertThat(cluster.server().evict(Kind.POD.key("a"), Deletion.DEFAULT).isTerminating())
                .isTrue();

        assertThatThrownBy(() -> cluster.server().evict(Kind.POD.key("b"), Deletion.DEFAULT))
                .isInstanceOfSatisfying(
                        ApiException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(429));
    }

    @Test
    void aViewSeesEveryVersionLateAndInOrder() {
        Cluster cluster = Cluster.of(pod("p", APP));
        List<String> seen = new ArrayList<>();
        cluster.sim().world().spawn("watcher", context -> {
            View<Pod> view = context.view(Kind.POD);
            view.onChange((before, after) ->
                    seen.add(after == null ? "gone" : after.meta().annotations().string("stamp", "new")));
        });
        cluster.sim().runUntilSettled();

        List.of("1", "2", "3").forEach(stamp -> cluster.server().patch(Kind.POD.key("p"), pod -> stamped(pod, stamp)));
        cluster.server().delete(Kind.POD.key("p"), Deletion.DEFAULT);
        assertThat(seen).containsExactly("new");
        cluster.sim().runUntilSettled();

        assertThat(seen).containsExactly("new", "1", "2", "3", "gone");
    }
}
