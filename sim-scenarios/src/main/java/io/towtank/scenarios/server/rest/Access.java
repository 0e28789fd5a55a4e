package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Authenticates and authorizes requests. */
record Access(Rbac rbac, ServiceAccountTokens tokens) {
    private static final String AUTHENTICATION = "authentication.k8s.io";

    Access(Storage storage, WatchCache watchCache) {
        this(new Rbac(storage, new ClusterRoles(storage, watchCache)), new ServiceAccountTokens(storage));
    }

    /** Throws 401 or 403, unless the request may go on. */
    void authorize(ApiRequest request) {
        UserInfo user = userOf(request);
        if (!user.isPrivileged()) {
            rbac.require(user, Permission.of(request));
        } else if (request.path().contains(Rbac.GROUP)) {
            rbac.clusterRoles().refresh();
        }
    }

    /** Checks what only the object shows: that an apply creates it, or that it grants permissions. */
    void authorizeWrite(ApiRequest request, @Nullable ApiObject before, ApiObject object) {
        UserInfo user = userOf(request);
        Kind<?> kind = object.kind();
        if (before == null && !request.method().equals("POST")) {
            rbac.require(
                    user,
                    Permission.onResource("create", kind.group(), kind.plural(), object.namespace(), object.name()));
        }
        if (kind.group().equals(Rbac.GROUP) && object instanceof Unstructured grant) {
            rbac.preventEscalation(user, before, grant);
        }
    }

    UserInfo userOf(ApiRequest request) {
        Caller caller = request.caller();
        UserInfo sender = caller.token() == null
                ? UserInfo.ADMINISTRATOR
                : tokens.userOf(caller.token(), List.of(ServiceAccountTokens.ISSUER));
        if (sender == null) {
            throw new ApiException(401, "Unauthorized", "Unauthorized");
        }
        return caller.impersonation().isEmpty() ? sender : impersonated(sender, caller);
    }

    private UserInfo impersonated(UserInfo sender, Caller caller) {
        String name = caller.impersonated("user").stream().findFirst().orElse("");
        if (name.isEmpty()) {
            throw new ApiException(
                    500,
                    "InternalError",
                    "Internal error occurred: requested groups, a uid or extras without impersonating a user");
        }
        Key<?> account = UserInfo.serviceAccount(name);
        rbac.require(
                sender,
                account == null
                        ? Permission.onResource("impersonate", "", "users", "", name)
                        : Permission.onResource(
                                "impersonate", "", "serviceaccounts", account.namespace(), account.name()));
        caller.impersonation().forEach((header, values) -> {
            if (!header.equals("user")) {
                String resource =
                        header.startsWith("extra-") ? header.replaceFirst("extra-", "userextras/") : header + "s";
                String group = header.equals("group") ? "" : AUTHENTICATION;
                values.forEach(value ->
                        rbac.require(sender, Permission.onResource("impersonate", group, resource, "", value)));
            }
        });
        Set<String> groups = new LinkedHashSet<>(caller.impersonated("group"));
        if (groups.isEmpty() && account != null) {
            groups.addAll(UserInfo.of(account, "").groups());
        } else if (!groups.contains("system:unauthenticated")) {
            groups.add(name.equals("system:anonymous") ? "system:unauthenticated" : UserInfo.AUTHENTICATED);
        }
        return new UserInfo(
                name, caller.impersonated("uid").stream().findFirst().orElse(""), List.copyOf(groups));
    }
}
