package io.towtank.core.model;

import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An object's labels. Replicas share one instance, which is cheap to use as a key. */
public final class Labels {
    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final String REGION = "topology.kubernetes.io/region";
    public static final String OLD_ZONE = "failure-domain.beta.kubernetes.io/zone";
    public static final String OLD_REGION = "failure-domain.beta.kubernetes.io/region";
    public static final Labels NONE = new Labels(Fields.EMPTY);

    private final Fields fields;

    private Labels(Fields fields) {
        for (int i = 0; i < fields.size(); i++) {
            if (!(fields.valueAt(i) instanceof String)) {
                throw Fields.mismatch("a string", fields.valueAt(i)).under(fields.keyAt(i));
            }
        }
        this.fields = fields;
    }

    public static Labels of(Fields fields) {
        return fields.isEmpty() ? NONE : fields.decoded(Labels.class, Labels::new);
    }

    /** Labels of these keys and values, in turn. */
    public static Labels of(String... keysAndValues) {
        return of(Fields.of((Object[]) keysAndValues));
    }

    public @Nullable String get(String key) {
        int index = fields.indexOf(key);
        return index < 0 ? null : (String) fields.valueAt(index);
    }

    public boolean has(String key) {
        return fields.indexOf(key) >= 0;
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    public List<String> keys() {
        return fields.keys();
    }

    public void forEach(BiConsumer<String, String> action) {
        fields.forEach((key, value) -> action.accept(key, (String) value));
    }

    /** A copy with that label, or for {@code null} without it. */
    public Labels with(String key, @Nullable String value) {
        return of(fields.with(key, value));
    }

    public Fields toFields() {
        return fields;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Labels that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
