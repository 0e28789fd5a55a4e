package com.example.chaos;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Manifests;
import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Setup;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.WhatIf;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnComponentTest {
    @Test
    void readsItsOwnSection() {
        Scenario scenario = onPool("podKiller: {after: 1m}", WEB).with(new PodKiller());

        assertThat(scenario.play().simulation().journal().removals()).hasSize(3);
    }

    @Test
    void aSlipInItsSectionIsRefusedAtItsPlace() {
        assertThatThrownBy(() ->
                        onPool("podKiller: {aftr: 1m}").with(new PodKiller()).start(1))
                .hasMessageStartingWith("scenario:4:")
                .hasMessageContaining("did you mean \"after\"");
    }

    @Test
    void withoutItTheSectionIsRefused() {
        assertThatThrownBy(() -> onPool("podKiller: {after: 1m}").start(1))
                .hasMessageContaining("unknown field \"podKiller\"");
    }

    @Test
    void theSchemaKnowsItsSection() {
        assertThat(Scenario.schema(new PodKiller())).contains("\"podKiller\"", "When it deletes every pod.");
        assertThat(Scenario.schema()).doesNotContain("podKiller");
    }

    @Test
    void itIsStoppedWhileCapacityIsCounted() {
        WhatIf question = WhatIf.of(onPool("").with(new PodKiller()));

        assertThat(question.capacity(Manifests.parse(Samples.pod("p", ""), "pod"), "pod")
                        .warnings())
                .contains("the pod-killer is stopped while the pods are counted");
    }

    @Test
    void aKindThatAComponentActsOnIsNoGap() {
        Scenario scenario = onPool(
                "", document("{apiVersion: example.com/v1, kind: Db, metadata: {name: db}, spec: {replicas: 1}}"));
        Component operator = new Component() {
            @Override
            public String name() {
                return "db-operator";
            }

            @Override
            public List<Kind<?>> kinds() {
                return List.of(Kind.namespaced("example.com/v1", "Db"));
            }

            @Override
            public Actor install(Setup setup) {
                return context -> {};
            }
        };

        assertThat(scenario.play().gaps()).hasSize(1);
        assertThat(scenario.with(operator).play().gaps()).isEmpty();
    }
}
