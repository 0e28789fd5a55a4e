package io.towtank.scenarios.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Serves the cluster, and sends its requests over HTTPS. */
final class HttpsRig extends Rig implements AutoCloseable {
    final KubernetesApi api = KubernetesApi.serve(sim);
    final SSLContext tls = trusting(api.config().getCaCertData());
    final HttpClient http = HttpClient.newBuilder().sslContext(tls).build();

    @Override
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
