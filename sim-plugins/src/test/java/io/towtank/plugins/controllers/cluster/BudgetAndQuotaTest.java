package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.budget;
import static io.towtank.plugins.controllers.cluster.Samples.delete;
import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.machines;
import static io.towtank.plugins.controllers.cluster.Samples.messages;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.object;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static io.towtank.plugins.controllers.cluster.Samples.service;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BudgetAndQuotaTest {
    private static Fields budgetStatus(Simulation sim) {
        return sim.server().list(Kind.POD_DISRUPTION_BUDGET).get(0).status();
    }

    private static Fields used(Simulation sim) {
        return get(sim, Kind.RESOURCE_QUOTA, "q").status().object("used");
    }

    private static String quota(String hard) {
        return object("v1", "ResourceQuota", "name: q", "spec: {hard: {" + hard + "}}");
    }

    @Test
    void theSetsOfOneDeploymentCountOnceInMidRollout() {
        Simulation sim = settled(
                nodes("a", 2) + deployment("web", 8) + budget("web", "maxUnavailable: 30%"),
                Behaviour.of("app=web").image("broken").readyAfter("never"));
        sim.apply(deployment("web", 8).replace("image: i", "image: broken"));
        sim.runFor(Duration.ofMinutes(1));

        assertThat(budgetStatus(sim).toMap())
                .containsEntry("expectedPods", 8L)
                .containsEntry("desiredHealthy", 5L)
                .containsEntry("currentHealthy", 6L)
                .containsEntry("disruptionsAllowed", 1L);
    }

    @Test
    void barePodsAddNothingToAScaleSoNoneMayGo() {
        Simulation sim =
                settled(nodes("a", 1) + pod("name: p, labels: {app: web}", "") + budget("web", "maxUnavailable: 1"));
        assertThat(budgetStatus(sim).toMap()).containsEntry("expectedPods", 0L).containsEntry("disruptionsAllowed", 0L);
        assertThat(messages(sim, "UnmanagedPods")).isNotEmpty();
    }

    @Test
    void aDaemonSetHasNoScale() {
        String daemons = deployment("web", 1).replace("Deployment", "DaemonSet").replace("replicas: 1, ", "");
        Simulation sim = settled(nodes("a", 2) + daemons + budget("web", "maxUnavailable: 1"));
        assertThat(Conditions.of(budgetStatus(sim)).all())
                .extracting(each -> each.reason() + ": " + each.message())
                .containsExactly("SyncFailed: daemonsets.apps does not implement the scale subresource");
    }

    @Test
    void anUnreadyPodGoesFreeWhileTheBudgetIsMet() {
        Simulation sim = settled(nodes("a", 1)
                + pod("name: well, labels: {app: web}", "")
                + pod("name: ill, labels: {app: web}, annotations: {towtank/ready-after: never}", "")
                + budget("web", "minAvailable: 1"));

        assertThat(sim.server().evict(Kind.POD.key("ill"), Deletion.DEFAULT).isTerminating())
                .isTrue();
        assertThatThrownBy(() -> sim.server().evict(Kind.POD.key("well"), Deletion.DEFAULT))
                .hasMessageContaining("disruption budget");
    }

    @Test
    void aBudgetMissesAPodThatLeavesItsSelectorUntilItsNextSync() {
        Simulation sim = settled(
                nodes("a", 1) + pod("name: p, labels: {app: web}", "") + pod("name: q, labels: {app: web}", ""));
        sim.apply(budget("web", "minAvailable: 1"));
        settle(sim);
        assertThat(budgetStatus(sim).number("disruptionsAllowed")).isEqualTo(1);

        sim.apply(pod("name: q, labels: {app: other}", ""));
        settle(sim);
        assertThat(budgetStatus(sim).number("disruptionsAllowed")).isEqualTo(1);

        sim.apply(pod("name: p, labels: {app: web, new: label}", ""));
        settle(sim);
        assertThat(budgetStatus(sim).number("disruptionsAllowed")).isZero();
    }

    @Test
    void aFinishedPodIsNoLongerChargedButStillCounted() {
        Simulation sim = settled(nodes("a", 1)
                + quota("requests.cpu: 1, pods: 5, count/pods: 5")
                + pod("name: long", "")
                + pod("name: short, annotations: {towtank/run-for: 10s}", "restartPolicy: Never"));
        assertThat(used(sim)).isEqualTo(Fields.of("requests.cpu", "100m", "pods", "1", "count/pods", "2"));
    }

    @Test
    void aPodOnADeadNodeIsChargedUntilAGracePeriodAfterItsDeletionTimestamp() {
        Simulation sim = settled(nodes("a", 2) + quota("pods: 1") + pod("name: p", "nodeName: a-1"));
        machines(sim).fail("a-1");
        delete(sim, Kind.POD, "p");

        sim.runFor(Duration.ofSeconds(58));
        assertThat(used(sim).string("pods")).isEqualTo("1");
        sim.runFor(Duration.ofSeconds(3));
        assertThat(used(sim).string("pods")).isEqualTo("0");
    }

    @Test
    void raisingAQuotaLetsTheDeploymentGrowAndDeletingAnObjectGivesItsShareBack() {
        Simulation sim = settled(nodes("a", 1) + quota("pods: 2") + deployment("web", 4) + service("web"));
        assertThat(pods(sim)).hasSize(2);

        sim.apply(quota("pods: 4, services: 1"));
        settle(sim);
        assertThat(used(sim)).isEqualTo(Fields.of("pods", "4", "services", "1"));

        delete(sim, Kind.SERVICE, "web");
        settle(sim);
        assertThat(used(sim).string("services")).isEqualTo("0");
    }

    @Test
    void aQuotaCountsAKindThatFirstAppearsLater() {
        Simulation sim = settled(quota("count/widgets.example.com: 1"));
        sim.apply(object("example.com/v1", "Widget", "name: w", "spec: {}"));
        settle(sim);
        assertThat(used(sim).string("count/widgets.example.com")).isEqualTo("1");

        delete(sim, Kind.namespaced("example.com/v1", "Widget"), "w");
        settle(sim);
        assertThat(used(sim).string("count/widgets.example.com")).isEqualTo("0");
    }
}
