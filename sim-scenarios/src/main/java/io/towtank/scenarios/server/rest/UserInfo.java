package io.towtank.scenarios.server.rest;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An authenticated user. */
record UserInfo(String name, String uid, List<String> groups) {
    static final String AUTHENTICATED = "system:authenticated";
    private static final String MASTERS = "system:masters";
    private static final String SERVICE_ACCOUNT = "system:serviceaccount:";

    static final UserInfo ADMINISTRATOR = new UserInfo("towtank", "", List.of(MASTERS, AUTHENTICATED));

    static UserInfo of(Key<?> account, String uid) {
        return new UserInfo(
                nameOf(account.namespace(), account.name()),
                uid,
                List.of("system:serviceaccounts", "system:serviceaccounts:" + account.namespace(), AUTHENTICATED));
    }

    static String nameOf(String namespace, String serviceAccount) {
        return SERVICE_ACCOUNT + namespace + ":" + serviceAccount;
    }

    /** The ServiceAccount that a user's name stands for, if any. */
    static @Nullable Key<Unstructured> serviceAccount(String name) {
        String[] parts = name.split(":", -1);
        return name.startsWith(SERVICE_ACCOUNT) && parts.length == 4
                ? Kind.SERVICE_ACCOUNT.key(parts[2], parts[3])
                : null;
    }

    /** Members of {@code system:masters} may do everything, whatever the roles say. */
    boolean isPrivileged() {
        return groups.contains(MASTERS);
    }

    Fields toFields() {
        return Fields.of("username", name).withUnlessZero("uid", uid).withUnlessZero("groups", groups);
    }
}
