package io.towtank.bench.real;

import io.towtank.bench.real.ControlPlane.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Calls the programs of a control plane over HTTPS, as its administrator. */
final class LoopbackClient {
    private final Path certificate;
    private final String token;
    private final Duration timeout;
    private @Nullable HttpClient http;

    /** The certificate's file need not exist before the first call. */
    LoopbackClient(Path certificate, String token, Duration timeout) {
        this.certificate = certificate;
        this.token = token;
        this.timeout = timeout;
    }

    HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .timeout(timeout)
                .header("Authorization", "Bearer " + token);
    }

    String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = client().send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            throw new Refusal(response.statusCode(), response.body().strip());
        }
        return response.body();
    }

    /** The lines of a response, as they come. */
    Stream<String> lines(int port, String path) throws IOException, InterruptedException {
        return client().send(request(port, path).build(), HttpResponse.BodyHandlers.ofLines())
                .body();
    }

    /** Trusts the certificate that the API server makes for itself as it starts, and no other. */
    private synchronized HttpClient client() throws IOException {
        if (http == null) {
            try (InputStream in = Files.newInputStream(certificate)) {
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
}
