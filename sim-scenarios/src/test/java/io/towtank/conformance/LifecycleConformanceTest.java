package io.towtank.conformance;

import static io.towtank.conformance.KubeletConformanceTest.compare;
import static io.towtank.conformance.KubeletConformanceTest.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays how kubelet 1.34.3 probed, pulled, waited for configuration, stopped containers, restarted, resized and evicted for storage. */
class LifecycleConformanceTest {
    /** In seconds: a 1 s poll, a kubelet's own start, and a busy machine. */
    private static final double SLACK = 5;
    /** A pod whose sync has failed is synced again 10 to 15 s later. */
    private static final double RETRY = 15;
    /** The first run of a readiness probe can miss its container, and then comes a period later. */
    private static final double PROBE_PERIOD = 10;

    /** What comes with or after one of these events has waited for a loop of this period. */
    private static final Map<String, Double> DELAYS =
            Map.of("Failed", RETRY, "Evicted", 10.0, "EvictionThresholdMet", 10.0, "NodeHasDiskPressure", 10.0);

    @TestFactory
    Stream<DynamicTest> recordings() {
        return Recordings.replay("lifecycle", (expect, result) -> {
            JsonNode got = LifecycleOutcome.of(result);
            List<String> found = new ArrayList<>();
            compare("pods", expect.get("pods"), got.get("pods"), 0, found);
            compare("removed", expect.get("removed"), got.get("removed"), 0, found);
            compare("nodes", expect.get("nodes"), got.get("nodes"), 0, found);
            expect.get("resources")
                    .forEachEntry((pod, resized) -> compare(
                            "resources of " + pod, resized, got.get("resources").path(pod), 0, found));
            JsonNode times = expect.get("times");
            for (String key : keys(times, got.get("times"))) {
                JsonNode want = times.path(key);
                JsonNode seen = got.get("times").path(key);
                if (want.size() != seen.size()
                        || IntStream.range(0, want.size()).anyMatch(i -> {
                            double at = want.get(i).asDouble();
                            return Math.abs(at - seen.get(i).asDouble()) > slack(key, at, times);
                        })) {
                    found.add(key + ": expected " + want + ", got " + seen);
                }
            }
            assertThat(found).isEmpty();
            assertThat(result.get("failures")).isEmpty();
        });
    }

    /** A key starts with a reason and its subject. */
    private static double slack(String key, double at, JsonNode times) {
        String[] reasonAndSubject = key.split(" ", 3);
        double waits = times.propertyStream()
                .filter(other -> other.getValue().get(0).asDouble() <= at)
                .map(other -> other.getKey().split(" ", 3))
                .filter(other -> other[1].equals(reasonAndSubject[1]))
                .map(other -> other[0])
                .filter(reason -> !(reason.equals("Failed") && reason.equals(reasonAndSubject[0])))
                .distinct()
                .mapToDouble(reason -> DELAYS.getOrDefault(reason, 0.0))
                .sum();
        return SLACK + waits + (key.contains("Readiness probe") ? PROBE_PERIOD : 0);
    }
}
