package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the kinds that are created but never stored: access reviews, token reviews and token requests. */
record Reviews(Access access) {
    private static final String AUTHENTICATION = "authentication.k8s.io/v1";
    private static final String AUTHORIZATION = "authorization.k8s.io/v1";

    static final List<Kind<?>> KINDS = List.of(
            Kind.global(AUTHENTICATION, "SelfSubjectReview"),
            Kind.global(AUTHENTICATION, "TokenReview"),
            Kind.namespaced(AUTHORIZATION, "LocalSubjectAccessReview"),
            Kind.global(AUTHORIZATION, "SelfSubjectAccessReview"),
            Kind.global(AUTHORIZATION, "SelfSubjectRulesReview"),
            Kind.global(AUTHORIZATION, "SubjectAccessReview"));

    /** Returns null for any other path. */
    @Nullable
    ApiResponse handle(ApiRequest request, RequestPath path) {
        if (path.apiVersion().equals("v1")
                && path.plural().equals("serviceaccounts")
                && path.subresource().equals("token")) {
            return ApiResponse.of(
                    201, access.tokens().issue(Kind.SERVICE_ACCOUNT.key(path.namespace(), path.name()), spec(request)));
        }
        for (Kind<?> kind : KINDS) {
            if (kind.plural().equals(path.plural())
                    && kind.apiVersion().equals(path.apiVersion())
                    && kind.isNamespaced() != path.namespace().isEmpty()
                    && path.name().isEmpty()) {
                Fields spec = spec(request);
                Fields review =
                        Fields.of("apiVersion", kind.apiVersion(), "kind", kind.name(), "metadata", Fields.EMPTY);
                return ApiResponse.of(
                        201,
                        review.with("spec", kind.name().equals("SelfSubjectReview") ? null : spec)
                                .with("status", status(kind, spec, access.userOf(request), path.namespace())));
            }
        }
        return null;
    }

    private static Fields spec(ApiRequest request) {
        if (!request.method().equals("POST")) {
            throw Statuses.methodNotAllowed();
        }
        return RequestBodies.object(request).object("spec");
    }

    private Fields status(Kind<?> kind, Fields spec, UserInfo sender, String namespace) {
        return switch (kind.name()) {
            case "SelfSubjectReview" -> Fields.of("userInfo", sender.toFields());
            case "TokenReview" -> reviewToken(spec);
            case "SelfSubjectRulesReview" -> reviewRules(sender, spec.string("namespace", ""));
            case "SelfSubjectAccessReview" -> reviewAccess(sender, permission(spec, ""));
            default -> reviewAccess(subject(spec), permission(spec, namespace));
        };
    }

    private Fields reviewToken(Fields spec) {
        List<String> audiences =
                spec.list("audiences").isEmpty() ? List.of(ServiceAccountTokens.ISSUER) : spec.strings("audiences");
        String token = spec.string("token", "");
        UserInfo user = access.tokens().userOf(token, audiences);
        return user == null
                ? Fields.of("user", Fields.EMPTY, "error", "invalid bearer token")
                : Fields.of(
                        "authenticated",
                        true,
                        "user",
                        user.toFields(),
                        "audiences",
                        audiences.stream()
                                .filter(access.tokens().claimsOf(token).strings("aud")::contains)
                                .toList());
    }

    private Fields reviewRules(UserInfo user, String namespace) {
        if (namespace.isEmpty()) {
            throw Statuses.badRequest("no namespace on request");
        }
        List<Fields> rules = access.rbac().rules(user, namespace);
        return Fields.of(
                "resourceRules",
                        rules.stream().filter(rule -> rule.has("resources")).toList(),
                "nonResourceRules",
                        rules.stream()
                                .filter(rule -> rule.has("nonResourceURLs"))
                                .toList(),
                "incomplete", false);
    }

    private Fields reviewAccess(UserInfo user, Permission permission) {
        Rbac.Verdict verdict = access.rbac().decide(user, permission);
        return Fields.of("allowed", verdict.allowed()).withUnlessZero("reason", verdict.reason());
    }

    private static UserInfo subject(Fields spec) {
        if (spec.string("user", "").isEmpty() && spec.list("groups").isEmpty()) {
            throw invalid("spec.user", "", "at least one of user or group must be specified");
        }
        return new UserInfo(spec.string("user", ""), "", spec.strings("groups"));
    }

    private static Permission permission(Fields spec, String localNamespace) {
        if (spec.has("resourceAttributes") == spec.has("nonResourceAttributes")) {
            throw invalid(
                    "spec.resourceAttributes",
                    spec.get("resourceAttributes"),
                    "exactly one of nonResourceAttributes or resourceAttributes must be specified");
        }
        Fields wanted = spec.object("resourceAttributes");
        if (!localNamespace.isEmpty() && !localNamespace.equals(wanted.get("namespace"))) {
            throw invalid(
                    "spec.resourceAttributes.namespace",
                    wanted.string("namespace", ""),
                    "must match metadata.namespace");
        }
        if (spec.get("nonResourceAttributes") instanceof Fields other) {
            return Permission.onPath(other.string("verb", ""), other.string("path", ""));
        }
        String subresource = wanted.string("subresource", "");
        return Permission.onResource(
                wanted.string("verb", ""),
                wanted.string("group", ""),
                wanted.string("resource", "") + (subresource.isEmpty() ? "" : "/" + subresource),
                wanted.string("namespace", ""),
                wanted.string("name", ""));
    }

    private static ApiException invalid(String field, @Nullable Object value, String why) {
        return ApiException.invalid(".authorization.k8s.io", "", Validation.invalid(field, value, why));
    }
}
