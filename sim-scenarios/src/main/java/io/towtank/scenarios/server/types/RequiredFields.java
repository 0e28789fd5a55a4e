package io.towtank.scenarios.server.types;

import io.towtank.core.api.patch.Patches;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The store leaves out zero values, but strict clients refuse an object that lacks a field its schema requires. */
public final class RequiredFields {
    private RequiredFields() {}

    /** Gives each required field that is missing its zero value. A kind that is not built in is unchanged. */
    public static Fields added(Fields object) {
        ApiType type = ApiTypes.of(object);
        return type == null ? object : added(type, object);
    }

    /** A spec or status that a client sends back as it was served stays as it is stored, so that nothing changes. */
    public static Fields withoutEchoes(Fields stored, Fields sent) {
        Fields served = Patches.merge(Fields.EMPTY, added(stored));
        Fields result = sent;
        for (String key : served.keys()) {
            if (Objects.equals(served.get(key), sent.get(key))) {
                result = result.with(key, stored.get(key));
            }
        }
        return result;
    }

    private static Fields added(ApiType type, Fields object) {
        Fields result = object;
        for (ApiField field : type.fields()) {
            Object given = result.get(field.name());
            if (field.isInline()) {
                result = added(field.message(), result);
            } else if (given == null && field.required()) {
                result = result.with(field.name(), addedWithin(field, field.zero()));
            } else if (given != null && field.isMessage()) {
                Object complete = addedWithin(field, given);
                result = complete.equals(given) ? result : result.with(field.name(), complete);
            }
        }
        return result;
    }

    private static Object addedWithin(ApiField field, Object value) {
        if (!field.isMessage() || field.shape() == ApiField.Shape.MAP) {
            return value;
        } else if (value instanceof List<?> list) {
            List<Object> elements = new ArrayList<>(list.size());
            list.forEach(element -> elements.add(addedWithin(field, element)));
            return elements;
        }
        return value instanceof Fields object ? added(field.message(), object) : value;
    }
}
