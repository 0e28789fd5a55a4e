package io.towtank.scenarios.server.rest;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * For server-side apply, whether a field is owned as a whole or part by part, and what names the elements of a list.
 *
 * @param schema of this field of a custom resource; null inside a built-in type, where the field's name tells
 */
record MergeRules(String kind, String name, @Nullable Fields schema) {
    static MergeRules of(Resource resource) {
        return new MergeRules(resource.kind().name(), "", resource.isCustom() ? resource.schema() : null);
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

    /** Whether the elements of this list have owners of their own. */
    boolean isGranularList() {
        return schema == null
                ? (name.equals("finalizers") && !kind.equals("Namespace"))
                        || name.equals("podCIDRs")
                        || !keys().isEmpty()
                : "set".equals(schema.get("x-kubernetes-list-type")) || !keys().isEmpty();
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

    /** The fields that name an element of this list. */
    List<String> keys() {
        if (schema != null) {
            return "map".equals(schema.get("x-kubernetes-list-type"))
                    ? schema.strings("x-kubernetes-list-map-keys")
                    : List.of();
        }
        return switch (name) {
            case "containers", "initContainers", "ephemeralContainers", "env", "volumes", "schedulingGates" ->
                List.of("name");
            case "resourceClaims", "claims", "secrets", "webhooks", "drivers" -> List.of("name");
            case "imagePullSecrets" -> kind.equals("ServiceAccount") ? List.of() : List.of("name");
            case "ports" ->
                List.of("Endpoints", "EndpointSlice", "NetworkPolicy").contains(kind)
                        ? List.of()
                        : List.of(kind.equals("Service") ? "port" : "containerPort", "protocol");
            case "volumeMounts" -> List.of("mountPath");
            case "volumeDevices" -> List.of("devicePath");
            case "hostAliases", "podIPs" -> List.of("ip");
            case "topologySpreadConstraints" -> List.of("topologyKey", "whenUnsatisfiable");
            case "conditions" -> List.of("type");
            case "addresses" -> kind.equals("Node") ? List.of("type") : List.of();
            case "ownerReferences" -> List.of("uid");
            default -> List.of();
        };
    }

    private @Nullable Object defaultOf(String key) {
        Fields declared = element().field(key).schema();
        return declared != null ? declared.get("default") : key.equals("protocol") ? "TCP" : null;
    }
}
