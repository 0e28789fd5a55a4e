package io.towtank.core.api.patch;

import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whether a field is merged part by part or replaced whole, and which keys identify the elements of a list.
 *
 * @param schema of this field of a custom resource; null inside a built-in type, where the field's name tells
 */
record MergeRules(KindRules<?> kind, String name, @Nullable Fields schema) {
    static MergeRules of(KindRules<?> kind) {
        return new MergeRules(kind, "", Kind.builtIn().contains(kind.kind()) ? null : kind.schema());
    }

    /** The keys that identify an element of this list. A strategic merge uses the first alone. */
    List<String> keys() {
        List<String> own = kind.mergeKeys(name);
        if (own != null) {
            return own;
        } else if (schema != null) {
            return "map".equals(schema.get("x-kubernetes-list-type"))
                    ? schema.strings("x-kubernetes-list-map-keys")
                    : List.of();
        }
        return switch (name) {
            case "containers", "initContainers", "ephemeralContainers", "env", "volumes" -> List.of("name");
            case "schedulingGates", "imagePullSecrets", "resourceClaims", "claims" -> List.of("name");
            case "secrets", "webhooks", "drivers" -> List.of("name");
            case "ports" -> List.of("containerPort", "protocol");
            case "volumeMounts" -> List.of("mountPath");
            case "volumeDevices" -> List.of("devicePath");
            case "hostAliases", "podIPs", "hostIPs" -> List.of("ip");
            case "topologySpreadConstraints" -> List.of("topologyKey", "whenUnsatisfiable");
            case "conditions" -> List.of("type");
            case "ownerReferences" -> List.of("uid");
            default -> List.of();
        };
    }

    /** The key of a strategic merge. Upstream, {@code resources.claims} has a key for server-side apply alone. */
    @Nullable
    String patchKey() {
        return keys().isEmpty() || name.equals("claims") ? null : keys().get(0);
    }

    /** Whether server-side apply merges this list. Upstream, {@code hostIPs} has a key for strategic merge alone. */
    boolean isGranularList() {
        return isSet() || (!keys().isEmpty() && !(schema == null && name.equals("hostIPs")));
    }

    /** Whether this is a list of scalars that is merged as a set. */
    boolean isSet() {
        return schema == null
                ? (name.equals("finalizers") || name.equals("podCIDRs")) && !isReplaced()
                : "set".equals(schema.get("x-kubernetes-list-type"));
    }

    /** Whether the kind declares that every patch replaces this field whole. */
    boolean isReplaced() {
        return List.of().equals(kind.mergeKeys(name));
    }

    MergeRules field(String key) {
        boolean builtIn = schema == null || (name.isEmpty() && key.equals("metadata"));
        return new MergeRules(
                kind,
                key,
                builtIn || schema == null
                        ? null
                        : Objects.requireNonNullElse(CustomSchema.field(schema, key), Fields.EMPTY));
    }

    MergeRules element() {
        return new MergeRules(kind, name + "[]", schema == null ? null : schema.object("items"));
    }

    boolean isAtomicObject() {
        if (schema != null) {
            return "atomic".equals(schema.get("x-kubernetes-map-type"));
        }
        return switch (name) {
            case "selector", "labelSelector", "namespaceSelector", "podSelector", "nodeSelector", "ownerReferences[]" ->
                true;
            case "fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "roleRef", "claimRef" -> true;
            case "imagePullSecrets[]", "requiredDuringSchedulingIgnoredDuringExecution" -> true;
            default -> false;
        };
    }

    /** The step to an element, as {@code managedFields} writes it. */
    String step(Object element) {
        if (keys().isEmpty() || !(element instanceof Fields fields)) {
            return "v:" + Json.text(element);
        }
        Fields.Builder id = Fields.builder();
        keys().stream().sorted().forEach(key -> id.put(key, fields.has(key) ? fields.get(key) : defaultOf(key)));
        return "k:" + Json.text(id.build());
    }

    private @Nullable Object defaultOf(String key) {
        Fields declared = element().field(key).schema();
        return declared != null ? declared.get("default") : key.equals("protocol") ? "TCP" : null;
    }
}
