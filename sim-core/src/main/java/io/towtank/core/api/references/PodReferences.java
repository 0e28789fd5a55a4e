package io.towtank.core.api.references;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a pod's spec needs from its namespace. */
public final class PodReferences {
    private PodReferences() {}

    /** Null for the account {@code default}, which a real cluster keeps in every namespace. */
    public static @Nullable Key<?> serviceAccount(String namespace, Fields spec) {
        String name = spec.string("serviceAccountName", "");
        return name.isEmpty() || name.equals("default") ? null : Kind.SERVICE_ACCOUNT.key(namespace, name);
    }

    /** What all its volumes and variables need. */
    public static List<ConfigReference> configs(String namespace, Fields spec) {
        List<ConfigReference> needs = new ArrayList<>();
        spec.objects("volumes").forEach(volume -> needs.addAll(ofVolume(namespace, volume)));
        for (String list : List.of("initContainers", "containers")) {
            spec.objects(list).forEach(container -> needs.addAll(ofVariables(namespace, container)));
        }
        return needs;
    }

    /** The ConfigMaps, Secrets and keys without which a volume cannot be mounted. */
    public static List<ConfigReference> ofVolume(String namespace, Fields volume) {
        List<Fields> sources = new ArrayList<>(volume.object("projected").objects("sources"));
        sources.add(volume);
        return needed(namespace, sources, "configMap", "secret");
    }

    /** The ConfigMaps, Secrets and keys without which a container cannot be created. */
    public static List<ConfigReference> ofVariables(String namespace, Fields container) {
        List<ConfigReference> needs = needed(namespace, container.objects("envFrom"), "configMapRef", "secretRef");
        List<Fields> values = container.objects("env", variable -> variable.object("valueFrom"));
        needs.addAll(needed(namespace, values, "configMapKeyRef", "secretKeyRef"));
        return needs;
    }

    private static List<ConfigReference> needed(
            String namespace, List<Fields> sources, String configMap, String secret) {
        List<ConfigReference> needs = new ArrayList<>();
        for (Fields source : sources) {
            Fields reference = source.object(source.has(configMap) ? configMap : secret);
            String name = reference.string("name", reference.string("secretName", ""));
            // The root certificate is published into every namespace of a real cluster.
            if (!name.isEmpty() && !name.equals("kube-root-ca.crt") && !reference.bool("optional", false)) {
                Key<Unstructured> object = (source.has(configMap) ? Kind.CONFIG_MAP : Kind.SECRET).key(namespace, name);
                needs.add(new ConfigReference(object, reference.string("key", "")));
                reference
                        .objects("items")
                        .forEach(item -> needs.add(new ConfigReference(object, item.string("key", ""))));
            }
        }
        return needs;
    }
}
