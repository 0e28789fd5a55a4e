package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Docs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The manual cites the recordings that the tests replay, and no others. */
class CitedRecordingsTest {
    private static final Map<String, List<String>> AREAS_BY_COMPONENT = Map.of(
            "Scheduler", List.of("scheduler"),
            "Devices", List.of("devices"),
            "Kubelet", List.of("kubelet", "lifecycle"),
            "Controllers", List.of("controllers"),
            "Descheduler", List.of("descheduler"),
            "Cluster autoscaler", List.of("autoscaler"),
            "Karpenter", List.of("karpenter"));

    @Test
    void theCountsInTheManualAreThoseShipped() throws IOException {
        Map<String, Integer> shipped = AREAS_BY_COMPONENT.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        component -> component.getValue().stream()
                                .mapToInt(area -> Recordings.of(area).size())
                                .sum()));
        Map<String, Integer> table =
                Docs.find(Docs.page("fidelity.md"), "(?m)^\\| ([\\w ]+) \\|[^|]+\\| (\\d+) \\|").stream()
                        .collect(Collectors.toMap(row -> row.group(1), row -> Integer.valueOf(row.group(2))));
        List<String> totals = new ArrayList<>();
        for (Path page : Docs.pages()) {
            Docs.find(page, "\\d[\\d,]*(?=\\s+recordings)|(?<=real binary\\. There are )[\\d,]*\\d")
                    .forEach(total -> totals.add(total.group()));
        }

        assertThat(table).isEqualTo(shipped);
        assertThat(totals)
                .containsOnly(String.format(
                        Locale.ROOT,
                        "%,d",
                        shipped.values().stream().mapToInt(Integer::intValue).sum()));
    }
}
