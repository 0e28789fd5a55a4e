package io.towtank.core.api.rules;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The changes that defaults are made of. Each gives back the same instance when it changes nothing. */
public final class Edits {
    private record Canonical(Fields list) {}

    private Edits() {}

    /** Fills in each of the defaults whose key is missing, or holds an empty text as Go's zero value. */
    public static Fields fill(Fields fields, Fields defaults) {
        Fields result = fields;
        for (int i = 0; i < defaults.size(); i++) {
            Object given = fields.get(defaults.keyAt(i));
            if (given == null || given.equals("")) {
                result = result.with(defaults.keyAt(i), defaults.valueAt(i));
            }
        }
        return result;
    }

    /** Changes the object under that key, if there is one. */
    public static Fields present(Fields fields, String key, UnaryOperator<Fields> change) {
        return fields.has(key) ? fields.edit(key, change) : fields;
    }

    /** Changes each object of the list under that key. */
    public static Fields each(Fields fields, String key, UnaryOperator<Fields> change) {
        return fields.has(key) ? fields.with(key, fields.objects(key, change)) : fields;
    }

    /** Appends an element to the list under that key, unless it is there. */
    public static Fields including(Fields fields, String key, Object element) {
        if (fields.list(key).contains(element)) {
            return fields;
        }
        List<Object> list = new ArrayList<>(fields.list(key));
        list.add(element);
        return fields.with(key, list);
    }

    /** Writes the resource lists under those keys as the API server does. */
    public static Fields canonical(Fields fields, String... keys) {
        Fields result = fields;
        for (String key : keys) {
            result = present(
                    result,
                    key,
                    list -> list.decoded(Canonical.class, Edits::canonicalOf).list());
        }
        return result;
    }

    public static Fields resourceList(Map<String, Quantity> amounts) {
        Fields.Builder list = Fields.builder();
        amounts.forEach((name, amount) -> list.put(name, amount.toString()));
        return list.build();
    }

    private static Canonical canonicalOf(Fields list) {
        Fields written = resourceList(Resources.quantities(list));
        return new Canonical(written.equals(list) ? list : written);
    }
}
