package io.towtank.bench;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.MockWebServer;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.towtank.core.Simulation;
import io.towtank.scenarios.operator.OperatorSdk;
import io.towtank.scenarios.operator.SimulatedOperator;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * A whole test of a Java Operator SDK operator, set-up included. fabric8's mock server has no clock but the wall's, so
 * its test ends with the first reconciliation.
 */
public class OperatorBench extends Suite {
    private long seed;

    /** Issues a token for each ConfigMap, looks again every minute, and deletes the ConfigMap after an hour. */
    @ControllerConfiguration(informer = @Informer(labelSelector = "token"))
    private static final class Tokens implements Reconciler<ConfigMap> {
        private final Clock clock;
        private final CompletableFuture<Boolean> issued;
        private int failures;

        Tokens(Clock clock, int failures, CompletableFuture<Boolean> issued) {
            this.clock = clock;
            this.failures = failures;
            this.issued = issued;
        }

        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap request, Context<ConfigMap> context) {
            if (failures-- > 0) {
                throw new IllegalStateException("the issuer is not reachable");
            }
            Instant created = Instant.parse(request.getMetadata().getCreationTimestamp());
            if (clock.instant().isAfter(created.plus(Duration.ofHours(1)))) {
                context.getClient().resource(request).delete();
                return UpdateControl.noUpdate();
            }
            Secret token = new SecretBuilder()
                    .withNewMetadata()
                    .withName("token")
                    .withNamespace("default")
                    .endMetadata()
                    .build();
            if (context.getClient().resource(token).get() == null) {
                context.getClient().resource(token).create();
                issued.complete(true);
            }
            return UpdateControl.<ConfigMap>noUpdate().rescheduleAfter(Duration.ofMinutes(1));
        }
    }

    private static ConfigMap request() {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName("request")
                .addToLabels("token", "wanted")
                .withNamespace("default")
                .endMetadata()
                .build();
    }

    private Simulation simulate(int failures, Duration span) {
        Simulation sim = Simulation.builder().seed(++seed).build();
        CompletableFuture<Boolean> issued = new CompletableFuture<>();
        SimulatedOperator.start(
                sim, "tokens", OperatorSdk.reconciler(process -> new Tokens(process.clock(), failures, issued)));
        sim.apply(request());
        sim.runFor(span);
        if (!issued.isDone()) {
            throw new IllegalStateException("no token was issued");
        }
        return sim;
    }

    /** A day, with two retries, sixty reschedules and the end of the time to live. */
    @Benchmark
    public Simulation simulatedDay() {
        Simulation sim = simulate(2, Duration.ofDays(1));
        if (!sim.list(ConfigMap.class, "token").isEmpty()) {
            throw new IllegalStateException("the request outlived its hour");
        }
        return sim;
    }

    @Benchmark
    public Simulation simulatedFirstReconciliation() {
        return simulate(0, Duration.ofSeconds(1));
    }

    @Benchmark
    public boolean mockServerFirstReconciliation() throws InterruptedException, ExecutionException, TimeoutException {
        KubernetesMockServer server = new KubernetesMockServer(
                new io.fabric8.mockwebserver.Context(),
                new MockWebServer(),
                new HashMap<>(),
                new KubernetesCrudDispatcher(),
                false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        KubernetesClient client = server.createClient();
        CompletableFuture<Boolean> issued = new CompletableFuture<>();
        Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
        try {
            operator.register(new Tokens(Clock.systemUTC(), 0, issued));
            operator.start();
            client.resource(request()).create();
            return issued.get(1, TimeUnit.MINUTES);
        } finally {
            operator.stop();
            // The SDK leaves this executor running, and its thread would keep the JVM alive.
            operator.getConfigurationService()
                    .getExecutorServiceManager()
                    .scheduledExecutorService()
                    .shutdownNow();
            server.destroy();
        }
    }
}
