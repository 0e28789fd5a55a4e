package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares the pods that one pass evicts with those that the real descheduler evicted. */
class DeschedulerConformanceTest {
    @TestFactory
    Stream<DynamicTest> evictsWhatTheRealOneDid() {
        return Recordings.replay("descheduler", DeschedulerConformanceTest::compare);
    }

    private static void compare(JsonNode expect, JsonNode result) {
        Set<String> evicted = new TreeSet<>();
        Set<String> kept = new TreeSet<>();
        result.path("removed").forEach(removal -> evicted.add(nameOf(removal.path("object"))));
        for (JsonNode object : result.path("objects")) {
            if (object.path("kind").asText().equals("Pod")) {
                boolean marked = object.path("metadata").has("deletionTimestamp")
                        && !names(expect.path("terminating")).contains(nameOf(object));
                (marked ? evicted : kept).add(nameOf(object));
            }
        }
        // Where the real one picks at random, only the number is fixed.
        for (JsonNode choice : expect.path("choices")) {
            List<String> among = names(choice.path("among"));
            assertThat(among).allMatch(pod -> evicted.contains(pod) || kept.contains(pod));
            assertThat(among.stream().filter(evicted::contains))
                    .hasSize(choice.path("count").asInt());
            among.forEach(evicted::remove);
            among.forEach(kept::remove);
        }
        assertThat(evicted).containsExactlyInAnyOrderElementsOf(names(expect.path("evicted")));
        assertThat(kept).containsExactlyInAnyOrderElementsOf(names(expect.path("kept")));
    }

    private static String nameOf(JsonNode pod) {
        return pod.at("/metadata/namespace").asText() + "/"
                + pod.at("/metadata/name").asText();
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
