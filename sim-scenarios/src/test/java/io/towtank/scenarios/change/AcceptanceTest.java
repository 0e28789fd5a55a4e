package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.ManifestChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcceptanceTest {
    private static final ChangeCheck CHECK = ChangeCheck.of(onPool("", WEB)).withSeeds("1..1");
    private static final ManifestChange TIGHT_BUDGET = ManifestChange.parse(
            document(
                    "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}}"));

    @ParameterizedTest
    @ValueSource(strings = {"blocks-drain", "blocks-drain:pdb/web", "blocks-drain:default/poddisruptionbudget/web"})
    void anAcceptedFindingIsListedAndFailsNothing(String accepted) {
        ChangeReview review = CHECK.withAccepted(accepted).apply(TIGHT_BUDGET);

        assertThat(review.passed()).isTrue();
        assertThat(review.warnings()).isEmpty();
        assertThat(review.toText())
                .contains("Accepted: default/poddisruptionbudget/web [blocks-drain]", "but what you have accepted");
        assertThat(review.toJson()).contains("\"findings\":[]", "\"accepted\":[{\"code\":\"blocks-drain\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"pending", "blocks-drain:pdb/db", "blocks-drain:shop/pdb/web", "blocks-drain:deployment/web"})
    void oneThatMatchesNothingIsReported(String accepted) {
        ChangeReview review = CHECK.withAccepted(accepted).apply(TIGHT_BUDGET);

        assertThat(review.findings()).extracting(Finding::code).containsExactly("blocks-drain");
        assertThat(review.warnings()).containsExactly("\"" + accepted + "\" is accepted, but matches no finding");
    }

    @Test
    void anAcceptedCauseDoesNotHideItsOutage() {
        ManifestChange huge = ManifestChange.parse(
                WEB.replace("500m", "500").replace("replicas: 3", "replicas: 3\n  strategy: {type: Recreate}"));

        assertThat(CHECK.apply(huge).findings()).extracting(Finding::code).containsExactly("pending");
        assertThat(CHECK.withAccepted("pending").apply(huge).findings())
                .extracting(Finding::code)
                .containsExactly("downtime");
    }

    @ParameterizedTest
    @CsvSource({"'towtank/run-for: 1s', crash-loop", "'towtank/ready-after: never', not-ready"})
    void anAcceptedCauseDoesNotHideAnother(String behaviour, String code) {
        ManifestChange tooMany = ManifestChange.parse(document("""
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 12,
                  selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}, annotations: {%s}},
                    spec: {containers: [{name: c, image: api, resources: {requests: {cpu: 1500m}}}]}}}}""".formatted(behaviour)));
        ChangeCheck check = CHECK.withAccepted("downtime");

        assertThat(check.apply(tooMany).findings()).extracting(Finding::code).containsExactly("pending");
        assertThat(check.withAccepted("pending").apply(tooMany).findings())
                .extracting(Finding::code)
                .containsExactly(code);
        assertThat(check.withAccepted("pending")
                        .withAccepted(code)
                        .apply(tooMany)
                        .passed())
                .isTrue();
    }

    @Test
    void acceptedPendingPodsDoNotHideRefusedOnes() {
        ManifestChange limited = ManifestChange.parse(
                document("{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: 4}}}")
                        + WEB.replace("web", "api").replace("500m", "500"));

        assertThat(CHECK.withAccepted("pending")
                        .withAccepted("downtime")
                        .apply(limited)
                        .findings())
                .extracting(Finding::code)
                .containsExactly("not-created");
    }

    @ParameterizedTest
    @CsvSource({"refused, nothing else", "pendin, did you mean", "pending:web, CODE:KIND/NAME"})
    void whatCannotBeAcceptedIsRefused(String accepted, String message) {
        assertThatThrownBy(() -> CHECK.withAccepted(accepted))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anAcceptedPreemptionDoesNotHideAnEviction() {
        // One pod of web makes room at once. Later the other new pod fills its node's memory.
        ManifestChange crowding = ManifestChange.parse(document("""
                {apiVersion: v1, kind: Pod, metadata: {name: big}, spec: {priorityClassName: system-cluster-critical,
                  nodeSelector: {topology.kubernetes.io/zone: a}, containers: [{name: c, image: c, resources: {requests: {cpu: 3700m}}}]}}""") + document("""
                {apiVersion: v1, kind: Pod, metadata: {name: greedy, annotations: {towtank/memory: "0s=15000Mi,20m=15700Mi"}},
                  spec: {priorityClassName: system-cluster-critical,
                    nodeSelector: {topology.kubernetes.io/zone: b}, containers: [{name: c, image: c}]}}"""));
        ChangeCheck check = ChangeCheck.of(onPool("behaviours: [{selector: app=web, memory: 1Gi}]", WEB))
                .withSeeds("1..1");

        assertThat(check.apply(crowding).findings()).extracting(Finding::code).containsExactly("preempted");
        assertThat(check.withAccepted("preempted").apply(crowding).findings())
                .extracting(Finding::code)
                .containsExactly("evicted");
    }

    @Test
    void thePagePlaysTheSeedOfAnAcceptedFinding(@TempDir Path folder) throws IOException {
        // The new pod fills whichever node it gets, and only one node has a pod to lose.
        ManifestChange greedy = ManifestChange.parse(document("""
                {apiVersion: v1, kind: Pod, metadata: {name: greedy, annotations: {towtank/memory: "0s=15000Mi,20m=15700Mi"}},
                  spec: {priorityClassName: system-cluster-critical, containers: [{name: c, image: c}]}}"""));
        String spread = WEB.replace("replicas: 3", "replicas: 2")
                + WEB.replace("web", "api").replace("replicas: 3", "replicas: 1");
        ChangeCheck check = ChangeCheck.of(onPool(
                        "behaviours: [{selector: app=api, memory: 1Gi}, {selector: app=web, memory: 1Mi}]", spread))
                .withAccepted("evicted")
                .withAccepted("downtime");
        int harmless = IntStream.range(1, 20)
                .filter(seed -> check.withSeeds(seed + ".." + seed)
                        .apply(greedy)
                        .accepted()
                        .isEmpty())
                .findFirst()
                .orElseThrow();
        ChangeReview review = check.withSeeds(harmless + ".." + (harmless + 19)).apply(greedy);
        Path page = folder.resolve("review.html");

        review.writeHtml(page);

        assertThat(review.findings()).isEmpty();
        long seed = review.accepted().get(0).seed();
        assertThat(seed).isGreaterThan(harmless);
        assertThat(Files.readString(page)).contains("\"seed\":\"" + seed + "\"");
    }
}
