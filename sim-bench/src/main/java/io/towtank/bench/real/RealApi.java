package io.towtank.bench.real;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import java.io.IOException;
import java.util.List;

/** The verbs of the real API server. */
record RealApi(ControlPlane plane) {
    /** The path of a kind's objects in a namespace, or in all if that is empty. */
    static String collection(Kind<?> kind, String namespace) {
        return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion()
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + kind.plural();
    }

    static String path(Key<?> key) {
        return collection(key.kind(), key.namespace()) + "/" + key.name();
    }

    static Key<?> key(Kind<?> kind, Fields object) {
        Fields metadata = object.object("metadata");
        return kind.key(metadata.string("namespace", ""), metadata.string("name", ""));
    }

    Fields get(String path) throws IOException, InterruptedException {
        return Json.parse(plane.get(path), path);
    }

    List<Fields> list(Kind<?> kind, String namespace) throws IOException, InterruptedException {
        return get(collection(kind, namespace)).objects("items");
    }

    void create(Kind<?> kind, Fields object) throws IOException, InterruptedException {
        plane.call(
                "POST",
                collection(kind, key(kind, object).namespace()),
                object.with("apiVersion", kind.apiVersion()).with("kind", kind.name()));
    }

    /** Returns false if there is an object of that name already. */
    boolean createIfAbsent(Kind<?> kind, Fields object) throws IOException, InterruptedException {
        try {
            create(kind, object);
            return true;
        } catch (ControlPlane.Refusal refusal) {
            refusal.throwUnless(ControlPlane.Refusal.CONFLICT);
            return false;
        }
    }
}
