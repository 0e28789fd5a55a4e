package io.towtank.bench;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The real etcd, kube-apiserver and kube-scheduler, on loopback, with their state in a temporary folder. */
final class ControlPlane implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path binaries;
    private final Path folder = Files.createTempDirectory("towtank-control-plane");
    private final String token = UUID.randomUUID().toString();
    private final int apiPort = freePort();
    private final int schedulerPort = freePort();
    private final Deque<Process> processes = new ArrayDeque<>();
    private @Nullable HttpClient http;

    ControlPlane(Path binaries) throws IOException {
        this.binaries = binaries;
    }

    /** Starts etcd and the API server, and waits until they serve. */
    void boot() throws IOException, GeneralSecurityException, InterruptedException {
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
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition");
        awaitAnswer(apiPort, "/readyz");
        awaitAnswer(apiPort, "/api/v1/namespaces/default");
    }

    /** Starts the scheduler with its client's rate limit lifted. It serves with the API server's certificate. */
    void startScheduler() throws IOException, InterruptedException {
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
        Path kubeconfigFile = Files.writeString(folder.resolve("kubeconfig"), Json.text(kubeconfig));
        Fields configuration = Fields.of(
                "apiVersion",
                "kubescheduler.config.k8s.io/v1",
                "kind",
                "KubeSchedulerConfiguration",
                "leaderElection",
                Fields.of("leaderElect", false),
                "clientConnection",
                Fields.of("kubeconfig", kubeconfigFile.toString(), "qps", 5000, "burst", 5000));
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

    String schedulerMetrics() throws IOException, InterruptedException {
        return send(schedulerPort, "GET", "/metrics", null);
    }

    String call(String method, String path, Fields body) throws IOException, InterruptedException {
        return send(apiPort, method, path, body);
    }

    private String send(int port, String method, String path, @Nullable Fields body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.text(body)))
                .build();
        HttpResponse<String> response = client().send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            throw new IOException(method + " " + path + ": " + response.body());
        }
        return response.body();
    }

    private void awaitAnswer(int port, String path) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                send(port, "GET", path, null);
                return;
            } catch (IOException notYet) {
                if (System.nanoTime() > deadline || !processes.stream().allMatch(Process::isAlive)) {
                    throw new IOException("the control plane did not start:\n" + Files.readString(log()), notYet);
                }
                Thread.sleep(100);
            }
        }
    }

    /** Trusts the certificate that the API server makes for itself as it starts, and no other. */
    private synchronized HttpClient client() throws IOException {
        if (http == null) {
            try (InputStream in = Files.newInputStream(certificate())) {
                KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
                trusted.load(null, null);
                for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                    trusted.setCertificateEntry("number-" + trusted.size(), each);
                }
                if (trusted.size() == 0) {
                    throw new IOException("the certificate is still being written");
                }
                TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                trust.init(trusted);
                SSLContext tls = SSLContext.getInstance("TLS");
                tls.init(null, trust.getTrustManagers(), null);
                http = HttpClient.newBuilder()
                        .sslContext(tls)
                        .version(HttpClient.Version.HTTP_1_1)
                        .build();
            } catch (GeneralSecurityException e) {
                throw new IOException(e);
            }
        }
        return http;
    }

    private Path certificate() {
        return folder.resolve("apiserver.crt");
    }

    private Path log() {
        return folder.resolve("log");
    }

    private void start(String program, String... flags) throws IOException {
        List<String> command = new ArrayList<>(List.of(flags));
        command.add(0, binaries.resolve(program).toString());
        processes.push(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start());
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
    public void close() throws IOException {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
