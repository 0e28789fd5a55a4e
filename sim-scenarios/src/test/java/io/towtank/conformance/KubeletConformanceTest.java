package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays what kubelet 1.34.3 did on a one-node cluster. Where it broke a tie at random, a recording lists each outcome. */
class KubeletConformanceTest {
    /** In seconds: the real kubelet finds exits by a 1 s poll, and sweeps up every 2 s. */
    private static final double SLACK = 4;
    /** The period of its eviction loop and of its node status loop, whose phases are arbitrary. */
    private static final double TICK = 10;

    @TestFactory
    Stream<DynamicTest> recordings() {
        return Recordings.replay("kubelet", (expect, result) -> {
            JsonNode got = KubeletOutcome.of(result);
            List<List<String>> candidates = new ArrayList<>();
            expect.get("anyOf").forEach(want -> candidates.add(differences(want, got)));
            assertThat(candidates.stream()
                            .min(Comparator.comparingInt(List::size))
                            .orElseThrow())
                    .isEmpty();
        });
    }

    private static List<String> differences(JsonNode want, JsonNode got) {
        List<String> found = new ArrayList<>();
        JsonNode racing = want.path("racing");
        Set<String> pods = keys(want.get("pods"), got.get("pods"));
        racing.fieldNames().forEachRemaining(pods::add);
        for (String pod : pods) {
            JsonNode state = got.get("pods").path(pod);
            if (!racing.has(pod)) {
                compare(pod, want.get("pods").path(pod), state, SLACK, found);
            } else if (racing.get(pod)
                    .valueStream()
                    .noneMatch(allowed -> compare(pod, allowed, state, 0, new ArrayList<>()))) {
                found.add(pod + " ended in no state that the race allows: " + state);
            }
        }
        compare("nodes", want.get("nodes"), got.get("nodes"), SLACK, found);
        compare("removed", want.get("removed"), got.get("removed"), SLACK, found);
        JsonNode events = want.get("events");
        for (String key : keys(events, got.get("events"))) {
            String subject = key.substring(key.indexOf(' ') + 1);
            boolean evicted = events.has("Evicted " + subject) && events.has("Killing " + subject);
            boolean onTick = key.startsWith("EvictionThresholdMet") || (evicted && key.matches("(Evicted|Killing) .*"));
            double slack = SLACK + (key.startsWith("NodeHas") ? 2 * TICK : onTick ? TICK : 0);
            if (!racing.has(subject)) {
                compare(key, events.path(key), got.get("events").path(key), slack, found);
            }
        }
        return found;
    }

    /** Adds the differences, and tells whether there are still none. */
    static boolean compare(String path, JsonNode want, JsonNode got, double slack, List<String> found) {
        if (want.isObject() && got.isObject()) {
            keys(want, got).forEach(key -> compare(path + " " + key, want.path(key), got.path(key), slack, found));
        } else if ((want.isNumber() && got.isNumber())
                ? Math.abs(want.asDouble() - got.asDouble()) > (path.endsWith(" at") ? slack : 0)
                : !(want.equals(got) || (isNothing(want) && isNothing(got)))) {
            found.add(path + ": expected " + want + ", got " + got);
        }
        return found.isEmpty();
    }

    private static boolean isNothing(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    static Set<String> keys(JsonNode one, JsonNode other) {
        Set<String> keys = new TreeSet<>();
        one.fieldNames().forEachRemaining(keys::add);
        other.fieldNames().forEachRemaining(keys::add);
        return keys;
    }
}
