package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ManifestChange;
import org.junit.jupiter.api.Test;

class ConfigurationChangeTest {
    private static final String SCHEDULER =
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, percentageOfNodesToScore: 50}";
    private static final String CONFIG_MAP =
            document("{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {config: '" + SCHEDULER + "'}}");

    private static ChangeReview review(String cluster, String change) {
        return ChangeCheck.of(onPool("", cluster)).withSeeds("1..1").apply(ManifestChange.parse(change));
    }

    @Test
    void aConfigurationThatStaysTheSameIsNoObstacle() {
        assertThat(review(CONFIG_MAP + WEB, CONFIG_MAP + WEB.replace("web:1", "web:2"))
                        .conclusion())
                .isEqualTo(Conclusion.PASSED);
    }

    @Test
    void aNewOneIsAGap() {
        for (String cluster : new String[] {WEB, CONFIG_MAP.replace("50", "60") + WEB}) {
            ChangeReview review = review(cluster, CONFIG_MAP);

            assertThat(review.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
            assertThat(review.toText()).contains("default/configmap/m [new-configuration]");
        }
    }

    @Test
    void oneOutsideAConfigMapCannotBeApplied() {
        assertThatThrownBy(() -> ManifestChange.parse(SCHEDULER))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("a KubeSchedulerConfiguration cannot be applied");
    }
}
