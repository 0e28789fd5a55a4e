package io.towtank.scenarios.server.cluster;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.references.References;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** Keeps an object of that name, with those fields, in each active namespace. */
record NamespaceContent(ApiServer store, Kind<Unstructured> kind, String name, Fields body) implements Actor {

    static Actor serviceAccount(ApiServer store) {
        return new NamespaceContent(store, Kind.SERVICE_ACCOUNT, "default", Fields.EMPTY);
    }

    static Actor rootCa(ApiServer store, String certificate) {
        return new NamespaceContent(
                store, Kind.CONFIG_MAP, "kube-root-ca.crt", Fields.of("data", Fields.of("ca.crt", certificate)));
    }

    @Override
    public void start(ActorContext context) {
        References references = context.service(References.class);
        // The first client finds them, though the clock has not moved.
        for (Unstructured namespace : store.list(Kind.NAMESPACE)) {
            ClusterBasics.unlessRefused(context, () -> ensure(store, references, namespace.name()));
        }
        WorkQueue<String> queue = new WorkQueue<>(
                context, context.api(), (namespace, api) -> api.call(server -> ensure(server, references, namespace)));
        context.view(Kind.NAMESPACE).onChange((before, after) -> {
            if (before == null && after != null && !isComplete(store.get(kind.key(after.name(), name)))) {
                queue.add(after.name());
            }
        });
        context.view(kind).onChange((before, after) -> {
            if (before != null && before.name().equals(name) && !isComplete(after)) {
                queue.add(before.namespace());
            }
        });
    }

    private boolean isComplete(@Nullable Unstructured object) {
        return object != null && object.body().equals(withContent(object).body());
    }

    private Unstructured withContent(Unstructured object) {
        return object.withBody(
                Fields.builder().putAll(object.body()).putAll(body).build());
    }

    /** Returns whether the namespace is active. */
    private boolean ensure(ApiServer server, References references, String namespaceName) {
        Unstructured namespace = server.get(Kind.NAMESPACE.key(namespaceName));
        if (namespace == null || namespace.isTerminating()) {
            return false;
        }
        Unstructured stored = server.get(kind.key(namespaceName, name));
        references.apartFromInput(() -> {
            if (stored == null) {
                server.create(Unstructured.of(kind, Meta.named(namespaceName, name), body));
            } else {
                server.update(withContent(stored));
            }
        });
        return true;
    }
}
