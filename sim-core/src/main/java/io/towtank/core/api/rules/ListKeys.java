package io.towtank.core.api.rules;

import io.towtank.core.model.Fields;

/** What identifies an element in a custom resource's list. */
public final class ListKeys {
    private ListKeys() {}

    /** The key fields of an element of a list of type {@code map}; otherwise the element itself. */
    public static Object of(Fields listSchema, Object element) {
        if (!"map".equals(listSchema.get("x-kubernetes-list-type")) || !(element instanceof Fields fields)) {
            return element;
        }
        Fields.Builder key = Fields.builder();
        listSchema.strings("x-kubernetes-list-map-keys").forEach(name -> key.put(name, fields.get(name)));
        return key.build();
    }
}
