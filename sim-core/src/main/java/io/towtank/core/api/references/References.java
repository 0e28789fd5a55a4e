package io.towtank.core.api.references;

import io.towtank.core.api.store.Storage;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A service that tells whether a ConfigMap, Secret or ServiceAccount exists, though the input may not show it. */
public final class References {
    public enum Presence {
        /** It is stored, or a workload or pod of time 0 refers to it. */
        EXISTS,
        /** It was deleted, or the input shows others of its kind and not this one. */
        MISSING,
        /** The input shows nothing of its kind. */
        UNKNOWN
    }

    private static final List<Kind<?>> KINDS = List.of(Kind.CONFIG_MAP, Kind.SECRET, Kind.SERVICE_ACCOUNT);

    private final EventLoop loop;
    private final Storage storage;
    /** The workloads and pods of time 0 wait here until the first question about an object that is not stored. */
    private final List<ApiObject> unread = new ArrayList<>();

    private final Set<Key<?>> ofTimeZero = new HashSet<>();
    private final Set<Key<?>> deleted = new HashSet<>();

    public References(EventLoop loop, Storage storage) {
        this.loop = loop;
        this.storage = storage;
    }

    /** Must be told of each write. */
    public void see(Change change) {
        ApiObject object = change.object();
        if (change.removed()) {
            if (KINDS.contains(object.kind())) {
                deleted.add(object.key());
            }
        } else if (loop.now() == loop.start()
                && (object instanceof Pod ? change.before() == null : mayHaveTemplate(object.kind()))) {
            unread.add(object);
        }
    }

    private static boolean mayHaveTemplate(Kind<?> kind) {
        return WorkloadTemplate.KINDS.contains(kind) || !Kind.builtIn().contains(kind);
    }

    public Presence presence(Key<?> key) {
        if (storage.get(key) != null) {
            return Presence.EXISTS;
        } else if (deleted.contains(key)) {
            return Presence.MISSING;
        } else if (loop.now() == loop.start() || isOfTimeZero(key)) {
            return Presence.EXISTS;
        }
        return storage.lastChange(key.kind()) > 0 ? Presence.MISSING : Presence.UNKNOWN;
    }

    /** Whether a workload or pod of time 0 refers to that object. */
    public boolean isOfTimeZero(Key<?> key) {
        for (ApiObject object : unread) {
            if (object instanceof Unstructured custom && !WorkloadTemplate.KINDS.contains(custom.kind())) {
                readPodSpecsIn(custom.body().get("spec"), custom.namespace());
                continue;
            }
            Fields spec = object instanceof Pod pod
                    ? pod.specFields()
                    : WorkloadTemplate.podTemplate((Unstructured) object).object("spec");
            ofTimeZero.addAll(PodReferences.all(object.namespace(), spec));
        }
        unread.clear();
        return ofTimeZero.contains(key);
    }

    /** A custom resource may have a pod spec anywhere, or something else under the same names. */
    private void readPodSpecsIn(@Nullable Object value, String namespace) {
        if (value instanceof List<?> list) {
            list.forEach(element -> readPodSpecsIn(element, namespace));
        } else if (value instanceof Fields fields) {
            try {
                ofTimeZero.addAll(PodReferences.all(namespace, fields));
            } catch (BadInputException noPodSpec) {
                // It refers to nothing, but what it holds may.
            }
            fields.forEach((key, inner) -> readPodSpecsIn(inner, namespace));
        }
    }
}
