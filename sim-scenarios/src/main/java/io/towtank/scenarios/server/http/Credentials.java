package io.towtank.scenarios.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** One server's key, certificate and token. The key never leaves memory. */
public final class Credentials {
    private static final String BEARER = "Bearer ";

    private final String token;
    private final String certificateAuthorityData;
    private final SSLContext tls;

    public Credentials() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        token = HexFormat.of().formatHex(secret);
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            Certificate certificate = SelfSignedCertificate.forLoopback(keys);
            String pem = "-----BEGIN CERTIFICATE-----\n"
                    + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded())
                    + "\n-----END CERTIFICATE-----\n";
            certificateAuthorityData = Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
            // PKCS12 would spend a good part of a second to protect a key that is never written.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("server", keys.getPrivate(), new char[0], new Certificate[] {certificate});
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, new char[0]);
            tls = SSLContext.getInstance("TLS");
            tls.init(managers.getKeyManagers(), null, null);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this Java cannot make a TLS certificate", e);
        }
    }

    public String token() {
        return token;
    }

    public String certificateAuthorityData() {
        return certificateAuthorityData;
    }

    /** The server's certificate, in PEM. */
    public String certificate() {
        return new String(Base64.getDecoder().decode(certificateAuthorityData), UTF_8);
    }

    SSLContext tls() {
        return tls;
    }

    boolean accepts(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        token.getBytes(UTF_8),
                        authorization.substring(BEARER.length()).getBytes(UTF_8));
    }

    public String kubeconfig(URI server) {
        return """
                apiVersion: v1
                kind: Config
                current-context: towtank
                contexts:
                - name: towtank
                  context: {cluster: towtank, user: towtank, namespace: default}
                clusters:
                - name: towtank
                  cluster:
                    server: %s
                    certificate-authority-data: %s
                users:
                - name: towtank
                  user:
                    token: "%s"
                """.formatted(server, certificateAuthorityData, token);
    }
}
