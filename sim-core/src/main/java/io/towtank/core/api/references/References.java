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
    private final Set<ConfigReference> keysOfTimeZero = new HashSet<>();
    private final Set<String> imagesOfTimeZero = new HashSet<>();
    private final Set<Key<?>> deleted = new HashSet<>();
    /** The objects that were first stored after time 0, all of whose keys are therefore known. */
    private final Set<Key<?>> created = new HashSet<>();

    private final Set<ConfigReference> deletedKeys = new HashSet<>();

    private final Set<Kind<?>> shownKinds = new HashSet<>();
    private boolean apartFromInput;

    public References(EventLoop loop, Storage storage) {
        this.loop = loop;
        this.storage = storage;
    }

    /** Makes writes that do not count as showing their kind, since every cluster has those objects. */
    public void apartFromInput(Runnable writes) {
        apartFromInput = true;
        try {
            writes.run();
        } finally {
            apartFromInput = false;
        }
    }

    /** Must be told of each write. */
    public void see(Change change) {
        ApiObject object = change.object();
        if (change.removed()) {
            if (KINDS.contains(object.kind())) {
                deleted.add(object.key());
            }
        } else if (KINDS.contains(object.kind())) {
            if (!apartFromInput) {
                shownKinds.add(object.kind());
            }
            seeKeys((Unstructured) object, change.before());
        } else if (loop.now() == loop.start()
                && (object instanceof Pod ? change.before() == null : mayHaveTemplate(object.kind()))) {
            unread.add(object);
        }
    }

    private static boolean mayHaveTemplate(Kind<?> kind) {
        return WorkloadTemplate.KINDS.contains(kind) || !Kind.builtIn().contains(kind);
    }

    private void seeKeys(Unstructured object, @Nullable ApiObject before) {
        if (before instanceof Unstructured older) {
            Key<Unstructured> key = object.kind().unstructured().key(object.namespace(), object.name());
            ConfigReference.allIn(key, older)
                    .filter(each -> !each.isMetBy(object))
                    .forEach(deletedKeys::add);
        } else if (loop.now() > loop.start()) {
            created.add(object.key());
        }
    }

    /** Whether that object, or that key of it, is known to be missing. */
    public boolean isMissing(ConfigReference need) {
        Unstructured stored = storage.get(need.object());
        if (stored == null) {
            return presence(need.object()) == Presence.MISSING;
        }
        readTimeZero();
        return !need.isMetBy(stored)
                && (!keysOfTimeZero.contains(need) || created.contains(need.object()) || deletedKeys.contains(need));
    }

    public Presence presence(Key<?> key) {
        if (storage.get(key) != null) {
            return Presence.EXISTS;
        } else if (deleted.contains(key)) {
            return Presence.MISSING;
        } else if (loop.now() == loop.start() || isOfTimeZero(key)) {
            return Presence.EXISTS;
        }
        return shownKinds.contains(key.kind()) ? Presence.MISSING : Presence.UNKNOWN;
    }

    /** Whether a workload or pod of time 0 refers to that object. */
    public boolean isOfTimeZero(Key<?> key) {
        readTimeZero();
        return ofTimeZero.contains(key);
    }

    /** Whether a workload or pod of time 0 names that image. */
    public boolean isImageOfTimeZero(String image) {
        readTimeZero();
        return imagesOfTimeZero.contains(image);
    }

    private void readTimeZero() {
        for (ApiObject object : unread) {
            if (object instanceof Pod pod) {
                readPodSpec(pod.specFields(), pod.namespace());
            } else if (WorkloadTemplate.KINDS.contains(object.kind())) {
                readPodSpec(WorkloadTemplate.podTemplate((Unstructured) object).object("spec"), object.namespace());
            } else {
                readPodSpecsIn(((Unstructured) object).body().get("spec"), object.namespace());
            }
        }
        unread.clear();
    }

    private void readPodSpec(Fields spec, String namespace) {
        for (ConfigReference need : PodReferences.configs(namespace, spec)) {
            ofTimeZero.add(need.object());
            keysOfTimeZero.add(need);
        }
        Key<?> account = PodReferences.serviceAccount(namespace, spec);
        if (account != null) {
            ofTimeZero.add(account);
        }
        WorkloadTemplate.containers(spec).forEach(container -> imagesOfTimeZero.add(container.string("image", "")));
    }

    /** A custom resource may have a pod spec anywhere, or something else under the same names. */
    private void readPodSpecsIn(@Nullable Object value, String namespace) {
        if (value instanceof List<?> list) {
            list.forEach(element -> readPodSpecsIn(element, namespace));
        } else if (value instanceof Fields fields) {
            try {
                readPodSpec(fields, namespace);
            } catch (BadInputException noPodSpec) {
                // It refers to nothing, but what it holds may.
            }
            fields.forEach((key, inner) -> readPodSpecsIn(inner, namespace));
        }
    }
}
