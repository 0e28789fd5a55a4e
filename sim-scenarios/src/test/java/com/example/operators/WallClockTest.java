package com.example.operators;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.scenarios.operator.OperatorProcess;
import io.towtank.scenarios.operator.OperatorProgram;
import io.towtank.scenarios.operator.OperatorSdk;
import io.towtank.scenarios.operator.SimulatedOperator;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    private record Holder(Object held) implements Reconciler<ConfigMap> {
        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
            return UpdateControl.noUpdate();
        }
    }

    private static List<String> gapsOfHolding(Object held) {
        return gaps(OperatorSdk.reconciler(process -> new Holder(held)));
    }

    @Test
    void whatAReconcilerIsGivenCountsToo() {
        assertThat(gapsOfHolding(List.of(new Stamps())))
                .singleElement()
                .asString()
                .contains("calls Instant.now");
        assertThat(gapsOfHolding(Clock.systemUTC())).singleElement().asString().contains("holds a java.time.Clock");
        assertThat(gapsOfHolding(ForkJoinPool.commonPool()))
                .singleElement()
                .asString()
                .contains("ForkJoinPool");
        assertThat(gaps(OperatorSdk.reconciler(process -> new Holder(List.of(process.clock(), process.executor())))))
                .isEmpty();
    }

    private static final class Outer {
        static int calls;

        static Instant now() {
            return Instant.now();
        }

        static final class Caller {
            @Override
            public String toString() {
                return now().toString();
            }
        }

        static final class Bystander {}
    }

    private static final class UserOfBystander {
        @Override
        public String toString() {
            return new Outer.Bystander().getClass().getName() + Outer.calls++;
        }
    }

    @Test
    void anEnclosingClassCountsOnlyIfItIsCalled() {
        assertThat(gapsOfHolding(new Outer.Caller())).singleElement().asString().contains("Outer calls Instant.now");
        assertThat(gapsOfHolding(new UserOfBystander())).isEmpty();
    }

    public static final class Launcher implements OperatorProgram {
        @Override
        public void start(OperatorProcess process) {
            process.executor().execute(new Worker());
        }
    }

    public static final class Worker implements Runnable {
        @Override
        public void run() {
            CompletableFuture.completedFuture(1).thenRunAsync(() -> {}).join();
        }
    }

    /** Maven and Gradle keep a test and the controller that it starts in two folders. */
    @Test
    void aControllerInAnotherFolderIsRead(@TempDir Path test, @TempDir Path main) throws Exception {
        copy(Launcher.class, test);
        copy(Worker.class, main);
        ClassLoader withoutTests = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("com.example.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }

            @Override
            public URL getResource(String name) {
                return null;
            }
        };
        try (var loader =
                new URLClassLoader(new URL[] {test.toUri().toURL(), main.toUri().toURL()}, withoutTests)) {
            Class<? extends OperatorProgram> launcher =
                    loader.loadClass(Launcher.class.getName()).asSubclass(OperatorProgram.class);

            assertThat(gaps(launcher.getConstructor().newInstance()))
                    .singleElement()
                    .asString()
                    .contains("Worker calls CompletableFuture.thenRunAsync");
        }
    }

    private static void copy(Class<?> type, Path folder) throws IOException {
        String name = type.getName().replace('.', '/') + ".class";
        Files.createDirectories(folder.resolve(name).getParent());
        try (InputStream in = type.getResourceAsStream("/" + name)) {
            Files.copy(in, folder.resolve(name));
        }
    }

    private static final class Passwords {
        @Override
        public String toString() {
            return UUID.randomUUID().toString();
        }
    }

    @Test
    void unseededChanceIsAWarning() {
        Simulation sim = Simulation.builder().build();
        SimulatedOperator.start(sim, "mine", OperatorSdk.reconciler(process -> new Holder(new Passwords())));

        assertThat(sim.warnings()).singleElement().asString().contains("the seed may not replay", "UUID.randomUUID");
    }
}
