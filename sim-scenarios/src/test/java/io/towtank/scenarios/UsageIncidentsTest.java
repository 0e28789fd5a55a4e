package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.journal.Event;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.report.Why;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The bundled incidents about what pods use, what cures them, and what {@code why} says of them. */
class UsageIncidentsTest {
    private static final String CASCADE = "cascade-under-load";
    private static final String DISK = "scratch-files-fill-the-disk";

    private static List<Event> events(Result result, String reason) {
        return result.simulation().events().stream()
                .filter(event -> event.reason().equals(reason))
                .toList();
    }

    private static String whyOfAllPods(Result result) {
        return result.simulation().server().list(Kind.POD).stream()
                .map(pod -> Why.of(result.simulation(), "pod/" + pod.name()).toText())
                .collect(Collectors.joining());
    }

    @Test
    void aFourthReplicaPreventsTheCascade() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(events(edited(CASCADE, "replicas: 3", "replicas: 4").play(seed), "Unhealthy"))
                    .isEmpty();
        }
    }

    @Test
    void whyLeadsFromAKillToTheOverloadAndTheLostNode() {
        assertThat(whyOfAllPods(edited(CASCADE, "duration: 20m", "duration: 7m").play()))
                .containsSubsequence(
                        "the node failed", "is overloaded: it is asked for 1350m", "failed its liveness probe");
    }

    @Test
    void aLimitMakesTheWriterAloneGo() {
        String image = "image: \"importer:1\"";
        Result result = edited(DISK, image, image + ", resources: {limits: {ephemeral-storage: 50Gi}}")
                .play();

        assertThat(events(result, "Evicted"))
                .isNotEmpty()
                .allMatch(event -> event.about().name().startsWith("importer"));
        assertThat(events(result, "NodeHasDiskPressure")).isEmpty();
        assertThat(whyOfAllPods(result)).contains("of ephemeral storage, over a limit of 51200Mi");
    }
}
