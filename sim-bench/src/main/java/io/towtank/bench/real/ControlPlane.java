package io.towtank.bench.real;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The real control plane, on loopback, with its state in a temporary folder. Its processes and that folder go when it
 * is closed, or when the JVM shuts down.
 */
public final class ControlPlane implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The API server has answered with an error. */
    static final class Refusal extends IOException {
        static final int NOT_FOUND = 404;
        static final int CONFLICT = 409;
        private static final long serialVersionUID = 1;

        final int code;

        Refusal(int code, String message) {
            super(message);
            this.code = code;
        }

        void throwUnless(int... expected) throws Refusal {
            if (IntStream.of(expected).noneMatch(each -> each == code)) {
                throw this;
            }
        }
    }

    private final Path binaries;
    private final Path folder = Files.createTempDirectory("towtank-control-plane");
    private final String token = UUID.randomUUID().toString();
    private final LoopbackClient https = new LoopbackClient(certificate(), token, PATIENCE);
    private final int apiPort = freePort();
    private final int schedulerPort = freePort();
    private final Deque<Process> processes = new ArrayDeque<>();
    private final List<Process> servers = new ArrayList<>();
    private boolean closed;

    public ControlPlane(Path binaries) throws IOException {
        this.binaries = binaries.toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts etcd and the API server, and waits until they serve. Nodes get no taint for being new. */
    public void boot(String... disabledAdmissionPlugins)
            throws IOException, GeneralSecurityException, InterruptedException {
        String clients = "http://127.0.0.1:" + freePort();
        String peers = "http://127.0.0.1:" + freePort();
        start(
                "etcd",
                "--data-dir=" + folder.resolve("etcd"),
                "--unsafe-no-fsync",
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers);
        Path key = Files.writeString(folder.resolve("service-accounts.key"), newPrivateKey());
        start(
                "kube-apiserver",
                "--etcd-servers=" + clients,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + apiPort,
                "--cert-dir=" + folder,
                "--token-auth-file="
                        + Files.writeString(folder.resolve("tokens"), token + ",admin,admin,system:masters\n"),
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://localhost",
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key,
                "--service-cluster-ip-range=10.96.0.0/16",
                "--enable-priority-and-fairness=false",
                "--disable-admission-plugins=TaintNodesByCondition",
                "--disable-admission-plugins=" + String.join(",", disabledAdmissionPlugins));
        awaitAnswer(apiPort, "/readyz");
        awaitAnswer(apiPort, "/api/v1/namespaces/default");
        writeKubeconfig();
    }

    private void writeKubeconfig() throws IOException {
        Fields cluster = Fields.of(
                "server",
                "https://127.0.0.1:" + apiPort,
                "certificate-authority",
                certificate().toString());
        Fields kubeconfig = Fields.of(
                "current-context", "only",
                "clusters", List.of(Fields.of("name", "only", "cluster", cluster)),
                "users", List.of(Fields.of("name", "only", "user", Fields.of("token", token))),
                "contexts",
                        List.of(Fields.of("name", "only", "context", Fields.of("cluster", "only", "user", "only"))));
        Files.writeString(kubeconfig(), Json.text(kubeconfig));
    }

    /** Starts the controllers of workloads, budgets, quotas, nodes and garbage. They listen on no port. */
    void startControllers(List<String> flags) throws IOException {
        List<String> all = new ArrayList<>(flags);
        all.addAll(List.of(
                "--kubeconfig=" + kubeconfig(),
                "--leader-elect=false",
                "--secure-port=0",
                Stream.of(
                                "deployment",
                                "replicaset",
                                "statefulset",
                                "daemonset",
                                "job",
                                "ttl-after-finished",
                                "disruption",
                                "garbage-collector",
                                "pod-garbage-collector",
                                "node-lifecycle",
                                "taint-eviction",
                                "resourcequota",
                                "namespace")
                        .collect(Collectors.joining("-controller,", "--controllers=", "-controller"))));
        start("kube-controller-manager", all.toArray(String[]::new));
    }

    /** Starts the scheduler with these fields of its configuration. It serves with the API server's certificate. */
    public void startScheduler(Fields settings) throws IOException, InterruptedException {
        Fields configuration = settings.with("apiVersion", "kubescheduler.config.k8s.io/v1")
                .with("kind", "KubeSchedulerConfiguration")
                .with("leaderElection", Fields.of("leaderElect", false))
                .edit(
                        "clientConnection",
                        client -> client.with("kubeconfig", kubeconfig().toString()));
        start(
                "kube-scheduler",
                "--config=" + Files.writeString(folder.resolve("scheduler.json"), Json.text(configuration)),
                "--bind-address=127.0.0.1",
                "--secure-port=" + schedulerPort,
                "--tls-cert-file=" + certificate(),
                "--tls-private-key-file=" + folder.resolve("apiserver.key"),
                "--authorization-always-allow-paths=/metrics");
        awaitAnswer(schedulerPort, "/metrics");
    }

    public String schedulerMetrics() throws IOException, InterruptedException {
        return https.send(https.request(schedulerPort, "/metrics"));
    }

    String get(String path) throws IOException, InterruptedException {
        return https.send(https.request(apiPort, path));
    }

    /** A {@code PATCH} is a JSON merge patch. */
    public String call(String method, String path, Fields body) throws IOException, InterruptedException {
        return call(method, path, method.equals("PATCH") ? "application/merge-patch+json" : "application/json", body);
    }

    void patchStrategically(String path, Fields patch) throws IOException, InterruptedException {
        call("PATCH", path, "application/strategic-merge-patch+json", patch);
    }

    private String call(String method, String path, String type, Fields body) throws IOException, InterruptedException {
        return https.send(https.request(apiPort, path)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(Json.text(body))));
    }

    /** Hands on each line of a watch, on another thread. The server keeps it open for longer than those nanoseconds. */
    void watch(String collection, long span, Consumer<String> lines, Runnable whenEnded)
            throws IOException, InterruptedException {
        String query = "?watch=true&resourceVersion=0&timeoutSeconds="
                + Duration.ofNanos(span).plusHours(1).toSeconds();
        Stream<String> body = https.lines(apiPort, collection + query);
        var unused =
                CompletableFuture.runAsync(() -> body.forEach(lines)).whenComplete((none, fault) -> whenEnded.run());
    }

    /** Starts kubectl against this API server, and does not wait for it. */
    Process kubectl(List<String> arguments) throws IOException {
        return spawn(
                "kubectl",
                folder.resolve("kubectl.log"),
                Stream.concat(Stream.of("--kubeconfig=" + kubeconfig()), arguments.stream())
                        .toList());
    }

    void kubectlApply(Fields object) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("applied.json"), Json.text(object));
        int status = kubectl(List.of("apply", "--validate=false", "--request-timeout=1m", "-f", file.toString()))
                .waitFor();
        if (status != 0) {
            throw new Refusal(status, lastLines(folder.resolve("kubectl.log"), 1));
        }
    }

    void requireAlive() throws IOException {
        if (!servers.stream().allMatch(Process::isAlive)) {
            throw new IOException("a program of the control plane has ended:\n" + lastLines(log(), 20));
        }
    }

    private static String lastLines(Path file, int count) throws IOException {
        List<String> lines = Files.readAllLines(file);
        return String.join("\n", lines.subList(Math.max(0, lines.size() - count), lines.size()));
    }

    private void awaitAnswer(int port, String path) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                https.send(https.request(port, path));
                return;
            } catch (IOException notYet) {
                requireAlive();
                if (System.nanoTime() > deadline) {
                    throw new IOException("the control plane did not start:\n" + lastLines(log(), 20), notYet);
                }
                Thread.sleep(100);
            }
        }
    }

    private Path certificate() {
        return folder.resolve("apiserver.crt");
    }

    private Path log() {
        return folder.resolve("log");
    }

    private Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    private void start(String program, String... flags) throws IOException {
        servers.add(spawn(program, log(), List.of(flags)));
    }

    private synchronized Process spawn(String program, Path log, List<String> arguments) throws IOException {
        if (closed) {
            throw new IOException("the control plane has been stopped");
        }
        List<String> command = new ArrayList<>(arguments);
        command.add(0, binaries.resolve(program).toString());
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        // A variable could point a program at another cluster, or make etcd listen elsewhere.
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        builder.environment().put("TMPDIR", folder.toString());
        Process process = builder.start();
        processes.push(process);
        return process;
    }

    private static String newPrivateKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
        String label = "PRIVATE KEY-----\n";
        return "-----BEGIN " + label + Base64.getMimeEncoder().encodeToString(key) + "\n-----END " + label;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
