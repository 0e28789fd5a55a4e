package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.references.PodReferences;
import io.towtank.core.api.references.References;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;

/** The admission plugin ServiceAccount, which refuses a pod whose account is missing. It mounts no token. */
record ServiceAccounts(References references) implements AdmissionPlugin {
    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        if (object instanceof Pod pod && request.isNew() && !pod.isMirror()) {
            Key<?> account = PodReferences.serviceAccount(pod.namespace(), pod.specFields());
            if (account != null && references.presence(account) == References.Presence.MISSING) {
                // Upstream generates the name only after the mutating plugins, so their messages show the prefix.
                String prefix = pod.meta().generateName();
                throw ApiException.forbidden(
                        prefix.isEmpty() ? pod.key() : Kind.POD.key(pod.namespace(), prefix),
                        "spec.serviceAccountName",
                        "error looking up service account " + account.namespace() + "/" + account.name()
                                + ": serviceaccount \"" + account.name() + "\" not found");
            }
        }
        return object;
    }
}
