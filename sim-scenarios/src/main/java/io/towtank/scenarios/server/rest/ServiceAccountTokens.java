package io.towtank.scenarios.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Issues and checks the JSON Web Tokens of ServiceAccounts. They expire in virtual time. */
final class ServiceAccountTokens {
    static final String ISSUER = "https://kubernetes.default.svc.cluster.local";
    private static final String ALGORITHM = "HmacSHA256";
    private static final long MIN_SECONDS = 600;
    private static final long MAX_SECONDS = 1L << 32;

    private final Storage storage;
    private byte @Nullable [] secret;

    ServiceAccountTokens(Storage storage) {
        this.storage = storage;
    }

    /** A token that lasts as long as its account, like the one that a kubelet keeps renewing for a pod. */
    String lasting(Key<?> account) {
        return sign(claims(account, List.of(ISSUER)));
    }

    /** Answers a TokenRequest. */
    Fields issue(Key<?> account, Fields spec) {
        List<String> audiences = spec.list("audiences").isEmpty() ? List.of(ISSUER) : spec.strings("audiences");
        Fields claims = claims(account, audiences);
        long seconds = spec.number("expirationSeconds", 3600);
        if (seconds < MIN_SECONDS || seconds > MAX_SECONDS) {
            throw ApiException.invalid(
                    "TokenRequest.authentication.k8s.io",
                    "",
                    Validation.invalid(
                            "spec.expirationSeconds",
                            seconds,
                            "may not specify a duration "
                                    + (seconds < MIN_SECONDS ? "less than 10 minutes" : "larger than 2^32 seconds")));
        }
        if (spec.has("boundObjectRef")) {
            ApiObject bound = storage.require(keyOf(spec.object("boundObjectRef"), account));
            claims = claims.with(
                    "bound", Fields.of("kind", bound.kind().name(), "name", bound.name(), "uid", bound.uid()));
        }
        long expiry = storage.now() / Times.SECOND + seconds;
        return Fields.of(
                "apiVersion", "authentication.k8s.io/v1",
                "kind", "TokenRequest",
                "metadata", Fields.of("name", account.name(), "namespace", account.namespace()),
                "spec", spec.with("audiences", audiences).with("expirationSeconds", seconds),
                "status",
                        Fields.of(
                                "token",
                                sign(claims.with("exp", expiry)),
                                "expirationTimestamp",
                                Times.format(expiry * Times.SECOND)));
    }

    /** Null unless the token is valid now for one of those audiences. */
    @Nullable
    UserInfo userOf(String token, List<String> audiences) {
        Fields claims = claimsOf(token);
        Key<Unstructured> account = UserInfo.serviceAccount(claims.string("sub", ""));
        Fields bound = claims.object("bound");
        boolean valid = account != null
                && exists(account, claims)
                && (bound.isEmpty() || exists(keyOf(bound, account), bound))
                && claims.number("exp", Long.MAX_VALUE) >= storage.now() / Times.SECOND
                && claims.strings("aud").stream().anyMatch(audiences::contains);
        return valid && account != null ? UserInfo.of(account, claims.string("uid", "")) : null;
    }

    /** Empty unless this server signed the token. It may be called outside the gate. */
    Fields claimsOf(String token) {
        String[] parts = token.split("\\.", -1);
        return parts.length == 3
                        && MessageDigest.isEqual(
                                signature(parts[0] + "." + parts[1]).getBytes(UTF_8), parts[2].getBytes(UTF_8))
                ? Json.parse(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8), "token")
                : Fields.EMPTY;
    }

    private boolean exists(Key<?> key, Fields identity) {
        ApiObject object = storage.find(key);
        return object != null && object.uid().equals(identity.get("uid"));
    }

    private static Key<?> keyOf(Fields reference, Key<?> account) {
        String name = reference.string("name", "");
        return switch (reference.string("kind", "")) {
            case "Pod" -> Kind.POD.key(account.namespace(), name);
            case "Secret" -> Kind.SECRET.key(account.namespace(), name);
            case "Node" -> Kind.NODE.key(name);
            default -> throw Statuses.badRequest("cannot bind token to object of type " + reference.string("kind", ""));
        };
    }

    private Fields claims(Key<?> account, List<String> audiences) {
        return Fields.of(
                "iss",
                ISSUER,
                "sub",
                UserInfo.nameOf(account.namespace(), account.name()),
                "uid",
                storage.require(account).uid(),
                "aud",
                audiences);
    }

    private String sign(Fields claims) {
        String signed = encode("{\"alg\":\"HS256\"}".getBytes(UTF_8)) + "."
                + encode(Json.text(claims).getBytes(UTF_8));
        return signed + "." + signature(signed);
    }

    private synchronized String signature(String text) {
        if (secret == null) {
            secret = new byte[32];
            new SecureRandom().nextBytes(secret);
        }
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            return encode(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java cannot sign a token", e);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
