package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.delete;
import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.service;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointSliceTest {
    private static List<Unstructured> slices(Simulation sim) {
        return sim.server().list(Kind.ENDPOINT_SLICE);
    }

    private static List<String> states(Simulation sim) {
        return slices(sim).stream()
                .flatMap(slice -> slice.body().objects("endpoints").stream())
                .map(endpoint -> endpoint.object("conditions"))
                .map(flags -> flags.keys().stream()
                        .filter(key -> flags.bool(key, false))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void anEndpointFollowsItsPodFromUnreadyToGone() {
        Simulation sim = Simulation.builder()
                .add(nodes("a", 1) + service("web") + pod("name: p, labels: {app: web}", ""))
                .with(Behaviour.of("app=web").readyAfter("20s").stopAfter("10s"))
                .build();
        sim.runFor(Duration.ofSeconds(10));
        assertThat(states(sim)).containsExactly("");

        settle(sim);
        assertThat(states(sim)).containsExactly("ready serving");
        Fields body = slices(sim).get(0).body();
        assertThat(body.objects("ports").get(0).number("port")).isEqualTo(8080);
        assertThat(body.objects("endpoints").get(0).toMap())
                .containsEntry("zone", "a")
                .containsEntry("addresses", List.of(sim.pod("p").getStatus().getPodIP()));

        delete(sim, Kind.POD, "p");
        sim.runFor(Duration.ofSeconds(5));
        assertThat(states(sim)).containsExactly("serving terminating");

        settle(sim);
        assertThat(states(sim)).isEmpty();
        assertThat(slices(sim)).hasSize(1);
    }

    @Test
    void oneLostPodRewritesOneSliceOfMany() {
        Simulation sim = settled(nodes("a", 3) + service("web") + deployment("web", 250));
        List<Unstructured> before = slices(sim);
        assertThat(before)
                .extracting(slice -> slice.body().list("endpoints").size())
                .containsExactly(100, 100, 50);

        String last = before.get(2)
                .body()
                .objects("endpoints")
                .get(0)
                .object("targetRef")
                .string("name", "");
        delete(sim, Kind.POD, last);
        settle(sim);

        assertThat(states(sim)).hasSize(250);
        assertThat(slices(sim)).hasSize(3).containsAll(before.subList(0, 2));
    }

    @Test
    void slicesSurviveARestartReturnWhenDeletedAndGoWithTheirService() {
        Simulation sim = settled(nodes("a", 1) + service("web") + deployment("web", 2));
        List<Unstructured> before = slices(sim);
        sim.stopComponent("controllers");
        sim.startComponent("controllers");
        settle(sim);
        assertThat(slices(sim)).isEqualTo(before);

        delete(sim, Kind.ENDPOINT_SLICE, before.get(0).name());
        settle(sim);
        assertThat(states(sim)).hasSize(2);

        delete(sim, Kind.SERVICE, "web");
        settle(sim);
        assertThat(slices(sim)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void aPodWhoseNodeIsGoneLeavesAtTheNextSyncAndReturnsWithIt(boolean publishesUnready, int left) {
        Simulation sim = settled(nodes("a", 2)
                + service("web").replace("spec: {", "spec: {publishNotReadyAddresses: " + publishesUnready + ", ")
                + pod("name: p, labels: {app: web}", "nodeName: a-1")
                + pod("name: q, labels: {app: web}", "nodeName: a-2"));
        sim.stopComponent("kubelet");
        delete(sim, Kind.NODE, "a-1");
        sim.runFor(Duration.ofSeconds(5));
        assertThat(states(sim)).hasSize(2);

        sim.apply(pod("name: q, labels: {app: web, more: labels}", "nodeName: a-2"));
        sim.runFor(Duration.ofSeconds(5));
        assertThat(states(sim)).hasSize(left);

        sim.apply(nodes("a", 1));
        sim.runFor(Duration.ofSeconds(5));
        assertThat(states(sim)).hasSize(2);
    }

    @Test
    void aPodWhoseNodeWasLeftOutOfTheDumpIsListed() {
        Simulation sim = settled(service("web")
                + Samples.object(
                        "v1",
                        "Pod",
                        "name: p, labels: {app: web}",
                        "spec: {nodeName: far, " + Samples.CONTAINERS
                                + "}, status: {phase: Running, podIP: 10.0.0.1}"));
        assertThat(states(sim)).hasSize(1);
    }

    @Test
    void aNewServiceReplacesTheSlicesThatItsPredecessorOrphaned() {
        Simulation sim = settled(nodes("a", 1) + service("web") + deployment("web", 2));
        String orphan = slices(sim).get(0).uid();
        sim.server().delete(Kind.SERVICE.key("web"), Deletion.DEFAULT.withPropagation(Deletion.Propagation.ORPHAN));
        settle(sim);
        sim.apply(service("web"));
        settle(sim);

        assertThat(slices(sim)).extracting(Unstructured::uid).hasSize(1).doesNotContain(orphan);
        assertThat(states(sim)).hasSize(2);
    }
}
