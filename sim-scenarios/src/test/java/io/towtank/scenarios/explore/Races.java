package io.towtank.scenarios.explore;

import io.towtank.core.Manifests;
import io.towtank.scenarios.Scenario;
import java.util.Objects;

/** The max-pods race in several forms. */
final class Races {
    static final Scenario REPORTED =
            Scenario.bundled("max-pods-static-pod-race").withInvariant("{pods: {reason: OutOfpods}, count: 0}");

    static final Scenario RARE =
            Scenario.read(Objects.requireNonNull(Races.class.getResourceAsStream("rare-race.yaml")), "rare-race");

    private Races() {}

    static Scenario with(Scenario scenario, String documents) {
        return scenario.with(Manifests.parse(documents, "more"));
    }

    static Scenario cured(Scenario scenario) {
        return with(
                scenario,
                "{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, towtank: {mirrorPodFirst: true}}");
    }
}
