package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class OverlappingBudgetsTest {
    private static String budget(String name) {
        return "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + name + "}, spec: {"
                + Rig.SELECTOR + ", minAvailable: 1}}\n";
    }

    @Test
    void aPodsChangeSyncsOneOfItsBudgetsAndMostlyTheOldest() {
        List<String> synced = new ArrayList<>();

        for (long seed = 1; seed <= 30; seed++) {
            Rig rig = new Rig(seed, budget("old") + budget("young")).settle();
            rig.sim.apply("{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: w}}, spec: {"
                    + "schedulingGates: [{name: g}], " + Rig.CONTAINERS + "}}");
            List<String> aware = rig.settle().all(Kind.POD_DISRUPTION_BUDGET).stream()
                    .filter(budget -> budget.status().integer("expectedPods", 0) == 1)
                    .map(Unstructured::name)
                    .toList();

            assertThat(aware).hasSize(1);
            assertThat(rig.messages("MultiplePodDisruptionBudgets"))
                    .containsExactly("Pod \"default\"/\"p\" matches multiple PodDisruptionBudgets.  Chose \""
                            + aware.get(0) + "\" arbitrarily.");
            synced.addAll(aware);
        }

        assertThat(Collections.frequency(synced, "young")).isBetween(1, 10);
    }
}
