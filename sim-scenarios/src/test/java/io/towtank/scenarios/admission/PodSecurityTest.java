package io.towtank.scenarios.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodSecurityTest {
    private static final String LEVEL = "pod-security.kubernetes.io/enforce";

    /** Each line has a level, a pod, and what kube-apiserver 1.34.3 answered. */
    @Test
    void refusesWhatTheRealServerRefusedInItsWords() throws IOException {
        try (InputStream recording = getClass().getResourceAsStream("/admission/pod-security.jsonl")) {
            List<JsonNode> lines = new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(recording)
                    .readAll();

            assertThat(lines)
                    .hasSize(68)
                    .allSatisfy(line -> assertThat(refusal(line))
                            .isEqualTo(line.get("refusal")
                                    .asText()
                                    .replaceFirst("^Namespace \"n\\d+\"", "Namespace \"n\"")));
        }
    }

    private static String refusal(JsonNode line) {
        ApiServer server = Simulation.builder().components().build().server();
        Labels labels = Labels.of(LEVEL, line.get("level").asText())
                .with(LEVEL + "-version", line.path("version").textValue());
        String pod = "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: \"n\", annotations: %s}, spec: %s}"
                .formatted(line.has("annotations") ? line.get("annotations") : "{}", line.get("spec"));
        try {
            server.create(Unstructured.of(Kind.NAMESPACE, Meta.named("", "n").withLabels(labels), Fields.EMPTY));
            server.create(Kind.POD.decode(Manifests.parse(pod, "pod").get(0).content()));
            return "";
        } catch (ApiException refusal) {
            return refusal.getMessage();
        }
    }

    @Test
    void aPodThatIsOlderThanTheLevelMayChangeAllButItsImages() {
        String pod =
                "{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: %s}}, spec: {hostPID: true, containers: [{name: c, image: %s}]}}";
        Simulation sim = Simulation.builder().add(pod.formatted("one", "one")).build();
        sim.apply("{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {" + LEVEL + ": baseline}}}");

        sim.apply(pod.formatted("two", "one"));

        assertThatThrownBy(() -> sim.apply(pod.formatted("two", "two")))
                .hasMessageContaining("host namespaces (hostPID=true)");
    }
}
