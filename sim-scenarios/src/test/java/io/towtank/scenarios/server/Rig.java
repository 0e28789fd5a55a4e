package io.towtank.scenarios.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.rest.JsonPath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A served cluster of three nodes, and a client that shows the HTTP. Bodies are given in YAML's flow style. */
final class Rig implements AutoCloseable {
    static final String MAPS = "/api/v1/namespaces/default/configmaps";
    static final String PODS = "/api/v1/namespaces/default/pods";
    static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
    static final String MERGE = "application/merge-patch+json";
    static final Path DEFINITION = Path.of("src/test/resources/io/towtank/scenarios/server/website-crd.yaml");

    final Simulation sim = Simulation.builder().build();
    final KubernetesApi api;
    final SSLContext tls;
    final HttpClient http;

    record Reply(int code, Fields body, List<String> warnings) {
        String at(String path) {
            return JsonPath.text(body, path, "");
        }

        Reply is(int expected) {
            assertThat(code).as("%s", body).isEqualTo(expected);
            return this;
        }
    }

    Rig() {
        sim.addNodes(NodeGroup.named("pool").size(3).allocatable("4", "8Gi").build());
        api = KubernetesApi.serve(sim);
        tls = trusting(api.config().getCaCertData());
        http = HttpClient.newBuilder().sslContext(tls).build();
    }

    Reply get(String path) {
        return raw("GET", path, "", "");
    }

    Reply post(String path, String yaml) {
        return send("POST", path, "application/json", yaml);
    }

    Reply put(String path, Fields object) {
        return raw("PUT", path, "application/json", Json.text(object));
    }

    Reply merge(String path, String yaml) {
        return send("PATCH", path, MERGE, yaml);
    }

    Reply delete(String path) {
        return raw("DELETE", path, "", "");
    }

    Reply send(String method, String path, String type, String yaml) {
        return raw(
                method,
                path,
                type,
                Json.text(Manifests.parse(yaml, "body").get(0).content()));
    }

    Reply raw(String method, String path, String type, String body) {
        HttpRequest.Builder request = request(path).method(method, HttpRequest.BodyPublishers.ofString(body));
        return reply(type.isEmpty() ? request : request.header("Content-Type", type));
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(api.url().resolve(path))
                .header("Authorization", "Bearer " + api.config().getOauthToken());
    }

    Reply reply(HttpRequest.Builder request) {
        HttpResponse<String> response = exchange(request, HttpResponse.BodyHandlers.ofString());
        return new Reply(
                response.statusCode(),
                Json.parse(response.body(), "response"),
                response.headers().allValues("Warning"));
    }

    /** The events of a watch, as they come. */
    Stream<Fields> watch(String pathAndQuery) {
        return exchange(request(pathAndQuery + "&watch=true"), HttpResponse.BodyHandlers.ofLines())
                .body()
                .map(line -> Json.parse(line, "event"));
    }

    @Override
    public void close() {
        api.close();
    }

    private <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return http.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static SSLContext trusting(String authority) {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            byte[] pem = Base64.getDecoder().decode(authority.getBytes(UTF_8));
            store.setCertificateEntry(
                    "server",
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem)));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new AssertionError(e);
        }
    }
}
