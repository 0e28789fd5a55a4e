package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.scheduler.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes the stock plugins take as a reason to try a refused pod again. */
class WakingTest {
    private static final String TAINT = "taints: [{key: k, effect: NoSchedule}]";
    private static final String WEB = "topologyKey: zone, labelSelector: {matchLabels: {app: web}}";
    private static final String NEAR_WEB =
            "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + WEB + "}]}}";
    private static final String AWAY_FROM_WEB = NEAR_WEB.replace("podAffinity", "podAntiAffinity");
    private static final String SPREAD =
            "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + WEB + "}]";

    /** A cluster that refuses the pod {@code p}. Each question starts from it afresh. */
    private static final class Refused {
        private final String[] documents;

        Refused(String... documents) {
            this.documents = documents;
        }

        boolean wakes(Consumer<Rig> change) {
            Rig rig = new Rig(documents);
            assertThat(rig.about("p")).map(Decision::node).containsExactly((String) null);
            change.accept(rig);
            rig.run(0);
            return rig.about("p").size() > 1;
        }

        boolean wakesFor(String document) {
            return wakes(rig -> rig.apply(document));
        }

        boolean wakesWithout(String pod) {
            return wakes(rig -> rig.delete(pod, 0));
        }

        boolean wakesWithoutNode(String node) {
            return wakes(rig -> rig.sim.server().delete(Kind.NODE.key(node), Deletion.DEFAULT));
        }

        boolean wakesTolerating(String key) {
            return wakes(rig -> rig.sim.server().patch(key("p"), pod -> {
                List<Fields> tolerations = new ArrayList<>(pod.specFields().objects("tolerations"));
                tolerations.add(Fields.of("key", key, "operator", "Exists"));
                return pod.withSpec(pod.specFields().with("tolerations", tolerations));
            }));
        }
    }

    private static String listening(String name, int port, String spec) {
        return pod(name, 0, spec).replace("image: i", "image: i, ports: [{containerPort: 80, hostPort: " + port + "}]");
    }

    private static String inNamespace(String pod) {
        return pod.replace("metadata: {", "metadata: {namespace: other, ");
    }

    @Test
    void aPortWaitsForItsHolderToGoOrForANewNode() {
        Refused p = new Refused(
                node("w", 1),
                listening("holder", 80, "nodeName: w"),
                listening("other", 81, "nodeName: w"),
                listening("p", 80, ""));

        assertThat(p.wakesWithout("holder")).isTrue();
        assertThat(p.wakesFor(node("m", 1))).isTrue();
        assertThat(p.wakesWithout("other")).isFalse();
        assertThat(p.wakes(rig -> rig.delete("holder", 30))).isFalse();
    }

    @Test
    void aCordonWaitsForAnOpenNodeOrForItsToleration() {
        Refused p = new Refused(node("w", 1, "", "unschedulable: true"), pod("p", 1, ""));

        assertThat(p.wakesFor(node("m", 1))).isTrue();
        assertThat(p.wakesTolerating("node.kubernetes.io/unschedulable")).isTrue();
        assertThat(p.wakesFor(node("m", 1, "", "unschedulable: true"))).isFalse();
        assertThat(p.wakesTolerating("other")).isFalse();
        assertThat(p.wakesWithoutNode("w")).isFalse();
    }

    @Test
    void aTaintWaitsForANodeThatIsNewlyToleratedOrForAToleration() {
        Refused p = new Refused(node("w", 1, "", TAINT), pod("p", 1, ""));

        assertThat(p.wakesFor(node("m", 1))).isTrue();
        assertThat(p.wakesFor(node("w", 1, "", "taints: [{key: k, effect: PreferNoSchedule}]")))
                .isTrue();
        assertThat(p.wakesTolerating("k")).isTrue();
        assertThat(p.wakesFor(node("m", 1, "", TAINT))).isFalse();
        assertThat(p.wakesFor(node("w", 1, "", "taints: [{key: other, effect: NoSchedule}]")))
                .isFalse();
        assertThat(p.wakesFor(pod("p", "new: label", 1, ""))).isFalse();
    }

    @Test
    void aNodeSelectorWaitsForANodeThatNewlyMatches() {
        Refused p =
                new Refused(node("w", 9), node("small", 1, "disk: ssd", ""), pod("p", 2, "nodeSelector: {disk: ssd}"));

        assertThat(p.wakesFor(node("m", 1, "disk: ssd", ""))).isTrue();
        assertThat(p.wakesFor(node("m", 1))).isFalse();
        assertThat(p.wakesFor(node("small", 1, "disk: ssd, new: label", ""))).isFalse();
    }

    @Test
    void aRequestWaitsForANodeToGrowInWhatItAsksFor() {
        Refused p = new Refused(node("w", 2), pod("x", 2, "nodeName: w"), pod("p", 2, ""));

        assertThat(p.wakes(rig -> allocate(rig, "cpu", "3"))).isTrue();
        assertThat(p.wakes(rig -> allocate(rig, "pods", "111"))).isTrue();
        assertThat(p.wakes(rig -> allocate(rig, "memory", "65Gi"))).isFalse();
        assertThat(p.wakesFor(pod("x", "new: label", 2, "nodeName: w"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", NEAR_WEB, "nodeSelector: {disk: ssd}"})
    void anyTaintWakesAPodThatWaitsForANewNode(String rule) {
        Refused p = new Refused(node("w", 2), pod("p", rule.isEmpty() ? 3 : 1, rule));

        assertThat(p.wakesFor(node("w", 2, "", TAINT))).isTrue();
        assertThat(p.wakesFor(node("w", 2, "", "podCIDR: 10.0.0.0/24"))).isFalse();
    }

    private static void allocate(Rig rig, String resource, String amount) {
        rig.sim
                .server()
                .patch(
                        Kind.NODE.key("w"),
                        node -> node.withStatus(node.status()
                                .with(
                                        "allocatable",
                                        node.status().object("allocatable").with(resource, amount))));
    }

    @Test
    void affinityWaitsForAPodThatNewlyMatchesOrForNewLabels() {
        Refused p = new Refused(
                node("w", 9),
                node("m", 9, "zone: a", ""),
                pod("x", "app: db", 1, "nodeName: m"),
                pod("zoneless", "app: web", 1, "nodeName: w"),
                pod("p", 1, NEAR_WEB));

        assertThat(p.wakesFor(pod("x", "app: web", 1, "nodeName: m"))).isTrue();
        assertThat(p.wakesFor(node("w", 9, "zone: b", ""))).isTrue();
        assertThat(p.wakesFor(node("new", 9, "zone: b", ""))).isTrue();
        assertThat(p.wakesFor(pod("p", "app: web", 1, NEAR_WEB))).isTrue();
        assertThat(p.wakesFor(pod("zoneless", "app: web, new: label", 1, "nodeName: w")))
                .isFalse();
        assertThat(p.wakesFor(inNamespace(pod("far", "app: web", 1, "nodeName: m"))))
                .isFalse();
        assertThat(p.wakesWithout("x")).isFalse();
    }

    @Test
    void aPodThatTheSchedulerPlacesWakesThoseThatItAttracts() {
        Rig rig = new Rig(node("w", 9, "zone: a", ""), pod("p", 1, NEAR_WEB), pod("web", "app: web", 1, ""));

        assertThat(rig.order()).containsExactly("p", "web", "p");
        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void antiAffinityWaitsForTheRepellingPodToGoOrToChangeItsLabels() {
        Refused p = new Refused(
                node("w", 9, "zone: a", ""),
                pod("web", "app: web", 1, "nodeName: w"),
                pod("db", "app: db", 1, "nodeName: w"),
                pod("p", 1, AWAY_FROM_WEB));

        assertThat(p.wakesWithout("web")).isTrue();
        assertThat(p.wakesFor(pod("web", "app: old", 1, "nodeName: w"))).isTrue();
        assertThat(p.wakesFor(pod("web", "app: web, new: label", 1, "nodeName: w")))
                .isFalse();
        assertThat(p.wakesFor(pod("more", "app: web", 1, "nodeName: w"))).isFalse();
        assertThat(p.wakesWithout("db")).isFalse();
    }

    @Test
    void anUnwantedPodWaitsForThePodWhoseTermSelectsIt() {
        Refused p = new Refused(
                node("w", 9, "zone: a", ""),
                pod("shy", 1, "nodeName: w, " + AWAY_FROM_WEB),
                pod("other", 1, "nodeName: w, " + AWAY_FROM_WEB.replace("web", "db")),
                pod("p", "app: web", 1, ""));

        assertThat(p.wakesWithout("shy")).isTrue();
        assertThat(p.wakesWithout("other")).isFalse();
    }

    @Test
    void spreadWaitsForItsCountsOrItsDomainsToChange() {
        Refused p = new Refused(
                node("a", 9, "zone: a", ""),
                node("b", 0, "zone: b", ""),
                node("zoneless", 0),
                pod("web", "app: web", 1, "nodeName: a"),
                pod("p", "app: web", 1, SPREAD));

        assertThat(p.wakesWithoutNode("b")).isTrue();
        assertThat(p.wakesFor(node("c", 0, "zone: c", ""))).isTrue();
        assertThat(p.wakesFor(node("b", 0, "zone: a", ""))).isTrue();
        assertThat(p.wakesFor(node("b", 0, "zone: b", TAINT))).isTrue();
        assertThat(p.wakesFor(pod("web", "app: old", 1, "nodeName: a"))).isTrue();
        assertThat(p.wakesFor(pod("p", "app: other", 1, SPREAD))).isTrue();
        assertThat(p.wakesWithoutNode("zoneless")).isFalse();
        assertThat(p.wakesFor(node("b", 0, "zone: b", "podCIDR: 10.0.0.0/24"))).isFalse();
        assertThat(p.wakesFor(pod("web", "app: web, new: label", 1, "nodeName: a")))
                .isFalse();
        assertThat(p.wakesFor(inNamespace(pod("far", "app: web", 0, "nodeName: b"))))
                .isFalse();
    }
}
