package io.towtank.core.api.references;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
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
        spec.objects("volumes").forEach(volume -> needs.addAll(ofVolume(namespace, spec, volume)));
        WorkloadTemplate.containers(spec).forEach(container -> needs.addAll(ofVariables(namespace, container)));
        return needs;
    }

    private static boolean isMounted(Fields volume, Fields spec) {
        String name = volume.string("name", "");
        return WorkloadTemplate.containers(spec).stream()
                .flatMap(container -> container.objects("volumeMounts").stream())
                .anyMatch(mount -> mount.string("name", "").equals(name));
    }

    /** The ConfigMaps, Secrets and keys without which a volume cannot be mounted. One that no container mounts needs none. */
    public static List<ConfigReference> ofVolume(String namespace, Fields spec, Fields volume) {
        List<Fields> sources = new ArrayList<>(volume.object("projected").objects("sources"));
        sources.add(volume);
        List<ConfigReference> needs = needed(namespace, sources, "configMap", "secret");
        return needs.isEmpty() || isMounted(volume, spec) ? needs : List.of();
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
