package io.towtank.core.api.references;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a pod's spec needs from its namespace. */
public final class PodReferences {
    private PodReferences() {}

    static List<Key<?>> all(String namespace, Fields spec) {
        List<Key<?>> keys = configs(namespace, spec);
        Key<?> account = serviceAccount(namespace, spec);
        if (account != null) {
            keys.add(account);
        }
        return keys;
    }

    /** Null for the account {@code default}, which a real cluster keeps in every namespace. */
    public static @Nullable Key<?> serviceAccount(String namespace, Fields spec) {
        String name = spec.string("serviceAccountName", "");
        return name.isEmpty() || name.equals("default") ? null : Kind.SERVICE_ACCOUNT.key(namespace, name);
    }

    /** The ConfigMaps and Secrets of all its volumes and variables. */
    public static List<Key<?>> configs(String namespace, Fields spec) {
        List<Key<?>> keys = new ArrayList<>();
        spec.objects("volumes").forEach(volume -> keys.addAll(ofVolume(namespace, volume)));
        for (String list : List.of("initContainers", "containers")) {
            spec.objects(list).forEach(container -> keys.addAll(ofVariables(namespace, container)));
        }
        return keys;
    }

    /** The ConfigMaps and Secrets without which a volume cannot be mounted. */
    public static List<Key<?>> ofVolume(String namespace, Fields volume) {
        List<Fields> sources = new ArrayList<>(volume.object("projected").objects("sources"));
        sources.add(volume);
        return needed(namespace, sources, "configMap", "secret");
    }

    /** The ConfigMaps and Secrets without which a container cannot be created. */
    public static List<Key<?>> ofVariables(String namespace, Fields container) {
        List<Key<?>> keys = needed(namespace, container.objects("envFrom"), "configMapRef", "secretRef");
        List<Fields> values = container.objects("env", variable -> variable.object("valueFrom"));
        keys.addAll(needed(namespace, values, "configMapKeyRef", "secretKeyRef"));
        return keys;
    }

    private static List<Key<?>> needed(String namespace, List<Fields> sources, String configMap, String secret) {
        List<Key<?>> keys = new ArrayList<>();
        for (Fields source : sources) {
            Fields reference = source.object(source.has(configMap) ? configMap : secret);
            String name = reference.string("name", reference.string("secretName", ""));
            // The root certificate is published into every namespace of a real cluster.
            if (!name.isEmpty() && !name.equals("kube-root-ca.crt") && !reference.bool("optional", false)) {
                keys.add((source.has(configMap) ? Kind.CONFIG_MAP : Kind.SECRET).key(namespace, name));
            }
        }
        return keys;
    }
}
