package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Event;
import io.towtank.core.manifest.Input;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KubeletPropertiesTest {
    private static final String POST_START = "lifecycle: {postStart: {sleep: {seconds: 2}}}";
    private static final String SLOW_SIDECAR = "initContainers: [{name: proxy, image: a, restartPolicy: Always, "
            + POST_START + ", startupProbe: {grpc: {port: 1}, periodSeconds: 1, initialDelaySeconds: 3}}]";

    enum Action {
        POD,
        GUARANTEED_POD,
        SHORT_POD,
        SLOW_POD,
        CRITICAL_POD,
        STATIC_POD,
        DELETE,
        FAIL,
        RECOVER
    }

    record Step(Action action, int size, int pauseMillis) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Action.class),
                        Arbitraries.integers().between(1, 8),
                        Arbitraries.of(0, 5, 20, 900, 4000))
                .as(Step::new)
                .list()
                .ofMinSize(15)
                .ofMaxSize(50);
    }

    /** Containers use what they request, and one millicore stands for each pod, so usage shows all that runs. */
    @Property(tries = 60, seed = "106946")
    void noKubeletEverRunsMoreThanItsNodeCanHold(@ForAll("steps") List<Step> steps, @ForAll long seed) {
        Simulation sim = Simulation.builder()
                .seed(seed)
                .components("kubelet")
                .with(NodeGroup.named("n")
                        .allocatable(Map.of("cpu", "2", "memory", "1000Mi", "pods", "4"))
                        .build())
                .with(Behaviour.of("").cpu("1m").stopAfter("0s..8s"))
                .build();
        Node node = sim.server().list(Kind.NODE).get(0);
        int[] starts = new int[1];
        sim.journal().subscribe(entry -> {
            Usage usage = sim.service(Metrics.class).usageOf(node);
            if (usage != null) {
                assertThat(usage.cpu()).as("pods running").isLessThanOrEqualTo(4);
                assertThat(usage.memory())
                        .isLessThanOrEqualTo(node.allocatable().memory());
            }
            starts[0] += entry instanceof Event event && event.reason().equals("Started") ? 1 : 0;
        });

        for (int i = 0; i < steps.size(); i++) {
            play(sim, "p" + i, steps.get(i));
            sim.runFor(Duration.ofMillis(steps.get(i).pauseMillis()));
        }
        sim.service(Machines.class).recover("n-1");

        assertThat(sim.runUntilSettled()).isTrue();
        List<Pod> pods = sim.server().list(Kind.POD);
        assertThat(pods).allMatch(pod -> !pod.isTerminating() && (pod.isReady() || pod.isFinished()));
        assertThat(pods.stream().filter(Pod::isReady).count()).isLessThanOrEqualTo(Math.min(4, starts[0]));
    }

    private static void play(Simulation sim, String name, Step step) {
        Machines machines = sim.service(Machines.class);
        String size = "memory: " + step.size() * 100 + "Mi";
        String requests = Rig.requests(size);
        List<Pod> pods = sim.server().list(Kind.POD);
        switch (step.action()) {
            case POD -> sim.apply(pod(name, "", requests, ""));
            case GUARANTEED_POD -> sim.apply(pod(name, "", "resources: {limits: {cpu: 100m, " + size + "}}", ""));
            case SHORT_POD -> sim.apply(pod(name, "towtank/run-for: 0s..5s", requests, "restartPolicy: Never"));
            case SLOW_POD -> sim.apply(pod(name, "", requests + ", " + POST_START, SLOW_SIDECAR));
            case CRITICAL_POD -> sim.apply(pod(name, "", requests, "priorityClassName: system-cluster-critical"));
            case STATIC_POD ->
                machines.addStaticPod(
                        "n-1",
                        Manifests.parse(pod("s" + step.size() % 2, "", requests, ""), "static")
                                .get(0));
            case DELETE -> {
                if (!pods.isEmpty()) {
                    sim.server().delete(pods.get(step.size() % pods.size()).key(), Deletion.DEFAULT);
                }
            }
            case FAIL -> machines.fail("n-1");
            case RECOVER -> machines.recover("n-1");
        }
    }

    @Provide
    Arbitrary<String> curves() {
        return Arbitraries.of(
                        "0s", "2h", "9999999999d", "=", "=", ",", "1Gi", "-", "1e400", "8Ei", ".", " ", "5", "m", "%")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 2000, seed = "1")
    void aUsageCurveIsReadOrRefusedAtItsField(@ForAll("curves") String text) {
        try {
            assertThat(Behaviour.of(Input.of(Fields.of("memory", text), "fuzz")))
                    .asString()
                    .contains(text);
        } catch (BadInputException refusal) {
            assertThat(refusal.field()).isEqualTo("memory");
        }
    }
}
