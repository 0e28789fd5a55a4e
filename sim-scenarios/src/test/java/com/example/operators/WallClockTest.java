package com.example.operators;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.scenarios.operator.OperatorProgram;
import io.towtank.scenarios.operator.OperatorSdk;
import io.towtank.scenarios.operator.SimulatedOperator;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WallClockTest {
    private static final class Stamper implements Reconciler<ConfigMap> {
        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
            map.setData(Map.of("at", Stamps.now()));
            return UpdateControl.patchResource(map);
        }
    }

    private static final class Stamps {
        static String now() {
            return Instant.now().toString();
        }
    }

    private static List<String> gaps(OperatorProgram program) {
        Simulation sim = Simulation.builder().build();
        SimulatedOperator.start(sim, "mine", program);
        return sim.diagnostics().stream()
                .filter(Diagnostic::isGap)
                .map(gap -> gap.code() + ": " + gap.text())
                .toList();
    }

    @Test
    void aReadOfTheWallClockIsAGap() {
        assertThat(gaps(OperatorSdk.reconciler(process -> new Stamper())))
                .singleElement()
                .asString()
                .contains("operator-wall-clock", "WallClockTest$Stamps calls Instant.now");
    }

    @Test
    void aThreadIsAGap() {
        assertThat(gaps(process -> new java.util.Timer(true).cancel()))
                .anySatisfy(gap -> assertThat(gap)
                        .contains("operator-thread", "made a thread in com.example.operators.WallClockTest"));
    }
}
