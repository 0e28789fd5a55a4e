package io.towtank.core.journal.recorder;

import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes of heap that objects take, erring on the high side. */
public final class Footprint {
    private static final long VALUE = 48;
    private static final long OBJECT = 256;

    private Footprint() {}

    public static long of(ApiObject object) {
        return unshared(object, null);
    }

    /**
     * What a change keeps from being collected: the parts of the old version that the new one does not share. The new
     * version is left out, since it is either in the store or the old version of a later change.
     */
    public static long heldBy(Change change) {
        ApiObject before = change.before();
        return (before == null ? OBJECT : unshared(before, change.object()))
                + (change.removed() ? of(change.object()) : 0);
    }

    public static long of(String text) {
        return VALUE + (long) Character.BYTES * text.length();
    }

    private static long unshared(ApiObject object, @Nullable ApiObject other) {
        long bytes = OBJECT + unshared(parts(object.meta()), other == null ? null : parts(other.meta()));
        if (object instanceof Pod pod) {
            Pod next = (Pod) other;
            bytes += unshared(pod.specFields(), next == null ? null : next.specFields());
            return bytes
                    + unshared(
                            pod.status().toFields(),
                            next == null ? null : next.status().toFields());
        }
        if (object instanceof Node node) {
            Node next = (Node) other;
            bytes += unshared(node.spec(), next == null ? null : next.spec());
            return bytes + unshared(node.status(), next == null ? null : next.status());
        }
        return bytes
                + unshared(((Unstructured) object).body(), other instanceof Unstructured next ? next.body() : null);
    }

    private static List<Object> parts(Meta meta) {
        return List.of(meta.labels().toFields(), meta.annotations(), meta.other(), meta.finalizers());
    }

    @SuppressWarnings("ReferenceEquality") // Equal values that are not the same take memory twice.
    private static long unshared(Object value, @Nullable Object other) {
        if (value == other) {
            return 0;
        }
        long bytes = value instanceof String text ? of(text) : VALUE;
        if (value instanceof Fields fields) {
            Fields next = other instanceof Fields those ? those : Fields.EMPTY;
            for (int i = 0; i < fields.size(); i++) {
                boolean samePlace = i < next.size() && next.keyAt(i).equals(fields.keyAt(i));
                bytes += Long.BYTES
                        + unshared(fields.keyAt(i), samePlace ? next.keyAt(i) : null)
                        + unshared(fields.valueAt(i), samePlace ? next.valueAt(i) : null);
            }
        } else if (value instanceof List<?> list) {
            List<?> next = other instanceof List<?> those ? those : List.of();
            for (int i = 0; i < list.size(); i++) {
                bytes += Integer.BYTES + unshared(list.get(i), i < next.size() ? next.get(i) : null);
            }
        }
        return bytes;
    }
}
