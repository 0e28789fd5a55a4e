package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Labels;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SamplingTest {
    private static List<String> names(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "n" + i % 300).toList();
    }

    @Test
    void successivePodsSeeSuccessiveWindowsOf144In300() {
        Rig rig = new Rig(nodes(300, 4), pod("a", 1, ""), pod("b", 2, ""), pod("c", 1, ""));

        assertThat(rig.last("a").scores()).containsOnlyKeys(names(0, 144));
        assertThat(rig.last("b").scores()).containsOnlyKeys(names(144, 288));
        assertThat(rig.last("c").scores()).containsOnlyKeys(names(288, 432));
    }

    @Test
    void aPercentageNeverMeansFewerThan100AndAProfilesOwnComesFirst() {
        Rig rig = new Rig(
                configuration(
                        "percentageOfNodesToScore: 1, profiles: [{schedulerName: default-scheduler}, {schedulerName:"
                                + " all, percentageOfNodesToScore: 100}]"),
                nodes(300, 4),
                pod("few", 1, ""),
                pod("all", 1, "schedulerName: all"));

        assertThat(rig.last("few").scores()).hasSize(100);
        assertThat(rig.last("all").scores()).hasSize(300);
    }

    @Test
    void theStartMovesOnByRefusedNodesToo() {
        Rig rig = new Rig(node("small", 1), nodes(299, 4), pod("a", 2, ""), pod("b", 2, ""));

        assertThat(rig.last("a").rejected()).containsOnlyKeys("small");
        assertThat(rig.last("b").scores()).containsOnlyKeys(names(144, 288));
    }

    @Test
    void nodesAreTakenFromEachZoneInTurn() {
        String zoned = IntStream.range(0, 300)
                .mapToObj(i -> node("n" + i, 4, Labels.ZONE + ": z" + i / 150, ""))
                .collect(Collectors.joining("\n---\n"));

        assertThat(new Rig(zoned, pod("a", 1, "")).last("a").scores())
                .containsOnlyKeys(Stream.concat(names(0, 72).stream(), names(150, 222).stream())
                        .toList());
    }
}
