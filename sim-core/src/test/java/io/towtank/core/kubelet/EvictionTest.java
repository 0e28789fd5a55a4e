package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.journal.Event;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.Note;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of memory limits and thresholds, and the settings that move them. */
class EvictionTest {
    private static final NodeGroup FOUR_GIB =
            NodeGroup.named("n").capacity(Map.of("cpu", "2", "memory", "4Gi")).build();
    private static final String SOFT =
            "evictionSoft: {memory.available: 1Gi}, evictionSoftGracePeriod: {memory.available: 1m}, ";

    private static String using(String memory) {
        return pod("p", "towtank/stop-after: never, towtank/memory: '" + memory + "'", "", "");
    }

    private static long secondOf(Rig rig, String reason) {
        assertThat(rig.events(reason)).hasSize(1);
        return rig.second(rig.events(reason).get(0).time());
    }

    @ParameterizedTest
    @CsvSource({"0, 2", "10, 10", "90, 30", "-1, 2"})
    void aSoftEvictionWaitsItsMinuteAndGivesTheShorterGracePeriod(int most, long seconds) {
        Rig rig = new Rig(using("3500Mi") + config(SOFT + "evictionMaxPodGracePeriod: " + most), FOUR_GIB).until(120);
        long evicted = secondOf(rig, "Evicted");

        assertThat(evicted - secondOf(rig, "NodeHasInsufficientMemory")).isEqualTo(60);
        assertThat(rig.second(((Terminated) rig.state("p")).finishedAt()) - evicted)
                .isEqualTo(seconds);
    }

    @Test
    void aSoftThresholdIsHeldAgainstTheWholeCapacity() {
        Rig rig = new Rig(using("0s=4Gi,0s=3Gi") + config(SOFT + "kubeReserved: {memory: 512Mi}"), FOUR_GIB).until(200);

        assertThat(rig.events("NodeHasInsufficientMemory")).isEmpty();
        assertThat(rig.get("p").isReady()).isTrue();
    }

    @Test
    void aShortageThatPassesStartsTheMinuteAnew() {
        Rig rig = new Rig(using("50s=3500Mi,50s=1Gi,70s=1Gi,70s=3500Mi") + config(SOFT), FOUR_GIB).until(200);

        assertThat(secondOf(rig, "Evicted")).isBetween(130L, 140L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        evictionHard: {memory.available: 25%}                            | 3073Mi | 1Gi, available: 1023Mi
        evictionHard: {memory.available: 25%}                            | 3Gi    |
        evictionHard: {memory.available: 100%}                           | 4090Mi |
        evictionHard: {nodefs.available: 5%}                             | 4090Mi |
        evictionHard: {nodefs.available: 5%}, mergeDefaultEvictionSettings: true | 4090Mi | 100Mi, available: 6Mi
        kubeReserved: {memory: 1Gi}, enforceNodeAllocatable: [pods]      | 3Gi    | 100Mi, available: 0
        kubeReserved: {memory: 1Gi}                                      | 2972Mi |
        """)
    void aThresholdIsMetBelowItsLevelAndNamedInTheMessage(String settings, String memory, String threshold) {
        Rig rig = new Rig(using("0s=4090Mi,0s=" + memory) + config(settings), FOUR_GIB).until(20);

        assertThat(rig.events("Evicted"))
                .map(Event::message)
                .isEqualTo(
                        threshold == null
                                ? List.of()
                                : List.of("The node was low on resource: memory. Threshold quantity: " + threshold
                                        + ". Container main was using " + memory
                                        + ", request is 0, has larger consumption of memory. "));
    }

    @Test
    void aPodThatIsEvictedWhileItTerminatesSaysSoAndNamesOnlyContainersAboveTheirRequests() {
        Rig rig = new Rig(
                pod(
                                "p",
                                "towtank/stop-after: never, towtank/memory.main: '10s=0,10s=4090Mi'",
                                "}, {name: exact, image: a, " + requests("memory: 1Mi"),
                                "")
                        .replace("metadata: {", "metadata: {finalizers: [example.com/keep], "),
                FOUR_GIB);
        rig.until(5).delete("p");

        assertThat(rig.until(40).get("p").status().reason()).isEqualTo("Evicted");
        assertThat(rig.get("p").status().message()).contains("Container main").doesNotContain("Container exact");
    }

    @Test
    void aKubeletThatIsNotifiedOfMemoryDoesNotWaitForItsTick() {
        Rig rig = new Rig(using("33s=0,33s=4090Mi") + config("kernelMemcgNotification: true"), FOUR_GIB).until(60);

        assertThat(rig.events("Evicted").get(0).time())
                .isEqualTo(rig.sim.world().startTime() + 33 * Times.SECOND);
    }

    @Test
    void aNodeThatShrinksOrReturnsLooksAtItsMemoryAgain() {
        Rig shrinks = new Rig(using("3Gi"), FOUR_GIB).until(100);
        shrinks.setAllocatable("n-1", "memory", "3000Mi");
        Rig returns = new Rig(using("50s=0,50s=4Gi"), FOUR_GIB).until(10);
        returns.machines().fail("n-1");
        returns.until(100).machines().recover("n-1");

        assertThat(secondOf(shrinks.until(120), "Evicted")).isBetween(100L, 110L);
        assertThat(secondOf(returns.until(120), "Evicted")).isBetween(100L, 110L);
    }

    @Test
    void aContainerMayUseItsWholeLimitAndIsKilledOnTheStepBeyond() {
        Rig rig = new Rig(
                        pod(
                                "p",
                                "towtank/memory: '30s=1Gi,30s=2Gi'",
                                "resources: {limits: {memory: 1Gi}}",
                                "restartPolicy: Never"),
                        FOUR_GIB)
                .until(60);
        long start = rig.sim.world().startTime();

        assertThat(rig.state("p")).isEqualTo(new Terminated(137, "OOMKilled", "", start, start + 30 * Times.SECOND));
    }

    @Test
    void aSharedLoadThatRisesKillsItsPodOnTime() {
        Rig rig = new Rig(
                        pod("p", "", "resources: {limits: {memory: 1Gi}}", "restartPolicy: Never"),
                        FOUR_GIB,
                        Behaviour.of("app=web").totalMemory("0s=0,100s=2Gi,200s=0"))
                .until(300);

        assertThat(rig.second(((Terminated) rig.state("p")).finishedAt())).isEqualTo(50);
    }

    @Test
    void theJournalLeadsFromAnEvictionToThePodThatFilledTheNode() {
        Rig rig = new Rig(using("3Gi"), FOUR_GIB).until(100);
        rig.sim.apply(pod("last", "towtank/memory: 1Gi", requests("memory: 1Gi"), ""));
        long created = rig.get("last").meta().version();
        rig.until(200);

        Journal journal = rig.sim.journal();
        assertThat(Stream.iterate(
                        journal.entry(rig.get("p").meta().version()),
                        Objects::nonNull,
                        entry -> journal.entry(entry.cause())))
                .anyMatch(entry -> entry.id() == created)
                .anyMatch(entry -> entry instanceof Note note && note.message().endsWith("pods use 4096Mi of memory"));
    }
}
