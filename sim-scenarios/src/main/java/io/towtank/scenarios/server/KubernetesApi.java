package io.towtank.scenarios.server;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.towtank.core.Simulation;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.manifest.reader.Fabric8Version;
import io.towtank.core.text.Slf4j;
import io.towtank.scenarios.server.clock.ClockDriver;
import io.towtank.scenarios.server.clock.ClockGate;
import io.towtank.scenarios.server.clock.UnseenTime;
import io.towtank.scenarios.server.cluster.ClusterBasics;
import io.towtank.scenarios.server.http.Credentials;
import io.towtank.scenarios.server.http.HttpsServer;
import io.towtank.scenarios.server.rest.Router;
import io.towtank.scenarios.server.rest.Storage;
import io.towtank.scenarios.server.rest.WatchCache;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The Kubernetes API in front of a simulation, on the loopback address, with TLS and a random token.
 *
 * <p>The clock moves when the simulation is run, or by itself after {@link #setSpeed}. Either way it waits for the
 * clients to read their watches and to pause. What clients do depends on the wall clock, so the seed alone does not
 * replay such a run.
 */
public final class KubernetesApi implements AutoCloseable {
    private final Gate.Mount mount;
    private final Credentials credentials = new Credentials();
    private final TestCalls testCalls = new TestCalls(Thread.currentThread());
    private final ClockGate gate;
    private final ClockDriver driver;
    private final WatchCache watchCache;
    private final Router router;
    private final HttpsServer https;
    private final ClusterBasics basics;
    private boolean closed;

    private KubernetesApi(Simulation simulation, int port) {
        Storage storage = new Storage(simulation);
        this.basics = ClusterBasics.of(storage);
        this.gate = new ClockGate(storage::now);
        gate.guardSpans(new UnseenTime(storage.world()));
        this.driver = new ClockDriver(simulation, gate);
        this.mount = simulation.service(Gate.Mount.class);
        mount.set(gate);
        this.watchCache = new WatchCache(storage, gate);
        this.router = new Router(storage, watchCache, gate);
        this.https = new HttpsServer(credentials, router, watchCache);
        try {
            https.start(port);
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e.getMessage(), e);
        }
        gate.run(() -> basics.addForServer(https.url(), credentials.certificate()));
    }

    /** Starts to serve the simulation on a free port. */
    public static KubernetesApi serve(Simulation simulation) {
        return serve(simulation, 0);
    }

    /**
     * Starts to serve the simulation on that port, or for 0 on a free one.
     *
     * @throws UncheckedIOException if the port cannot be had
     * @throws IllegalStateException if the simulation is being served already, or fabric8 is not of release 7
     */
    public static KubernetesApi serve(Simulation simulation, int port) {
        Fabric8Version.checkForServing(KubernetesApi.class.getClassLoader());
        Slf4j.quietWithoutProvider();
        return new KubernetesApi(simulation, port);
    }

    /** {@code https://127.0.0.1:PORT}. */
    public URI url() {
        return https.url();
    }

    /** The text of a kubeconfig with the address, the certificate and the token. */
    public String kubeconfig() {
        return credentials.kubeconfig(url());
    }

    /**
     * Writes the {@link #kubeconfig} so that only its owner can read it.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the file holds anything but a kubeconfig of Towtank's
     */
    public void writeKubeconfig(Path file) throws IOException {
        new WholeFile(file, OutputKind.KUBECONFIG, List.of()).write(kubeconfig());
    }

    /** A fabric8 configuration that takes nothing from the environment, so it cannot reach a real cluster. */
    public Config config() {
        return new ConfigBuilder(Config.empty())
                .withMasterUrl(url().toString())
                .withCaCertData(credentials.certificateAuthorityData())
                .withOauthToken(credentials.token())
                .withNamespace("default")
                .build();
    }

    /** A new fabric8 client in the namespace {@code default}, which the caller closes. */
    public KubernetesClient newClient() {
        return clientOf(config());
    }

    /**
     * The configuration that a pod of that ServiceAccount has: its namespace, and only what its roles allow.
     *
     * @throws io.towtank.core.api.ApiException if there is no such ServiceAccount
     */
    public Config configFor(String namespace, String serviceAccount) {
        return new ConfigBuilder(config())
                .withOauthToken(router.tokenFor(namespace, serviceAccount))
                .withNamespace(namespace)
                .build();
    }

    /** A new fabric8 client with the {@link #configFor configuration of a ServiceAccount}, which the caller closes. */
    public KubernetesClient newClientFor(String namespace, String serviceAccount) {
        return clientOf(configFor(namespace, serviceAccount));
    }

    private KubernetesClient clientOf(Config config) {
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new JdkHttpClientFactory())
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("towtank", testCalls))
                .build();
    }

    /** Marks the calls that a test makes itself, since no timer is behind them. */
    private record TestCalls(Thread test) implements Interceptor {
        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (Thread.currentThread().equals(test)) {
                builder.setHeader("User-Agent", UnseenTime.TEST_USER_AGENT);
            }
        }
    }

    /** Lets the clock run by itself at that many times the wall clock, up to 100,000. At 0, the default, it stands. */
    public void setSpeed(double speed) {
        driver.setSpeed(speed);
    }

    /** Sets for how long the clients must be silent before the clock moves on: 50 ms by default, at most a minute. */
    public void setPause(Duration pause) {
        gate.setPause(pause);
    }

    /** Says that a claim rests on all the time so far. That is a gap if a client's timers have not seen it. */
    public void claimSpan() {
        gate.run(gate::claimSpan);
    }

    /** Waits until the server is closed. What the simulation throws while its clock runs by itself is thrown here. */
    public void await() throws InterruptedException {
        driver.await();
    }

    /** Ends all watches and stops listening. The simulation can be used on, from one thread. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            driver.stop();
            watchCache.close();
            https.stop();
            gate.run(basics::serverClosed);
            mount.set(null);
        }
    }
}
