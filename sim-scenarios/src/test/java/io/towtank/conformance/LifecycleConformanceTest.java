package io.towtank.conformance;

import static io.towtank.conformance.KubeletConformanceTest.compare;
import static io.towtank.conformance.KubeletConformanceTest.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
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

    private static final double EVICTION_TICK = 10;

    @TestFactory
    Stream<DynamicTest> recordings() {
        return Recordings.replay("lifecycle", (expect, result) -> {
            JsonNode got = LifecycleOutcome.of(result);
            List<String> found = new ArrayList<>();
            compare("pods", expect.get("pods"), got.get("pods"), 0, found);
            compare("removed", expect.get("removed"), got.get("removed"), 0, found);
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
        String failure = "Failed " + key.split(" ", 3)[1] + " ";
        boolean followsFailure = !key.startsWith(failure)
                && times.propertyStream()
                        .anyMatch(other -> other.getKey().startsWith(failure)
                                && other.getValue().get(0).asDouble() <= at);
        boolean waitsForTick = key.matches("(Evicted|Killing) .*")
                && times.propertyStream().anyMatch(other -> other.getKey().startsWith("Evicted "));
        return SLACK
                + (waitsForTick ? EVICTION_TICK : 0)
                + (followsFailure ? RETRY : 0)
                + (key.contains("Readiness probe") ? PROBE_PERIOD : 0);
    }
}
