package io.towtank.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mark that keeps pods off a node unless they tolerate it.
 *
 * @param timeAdded {@link Times#NEVER} when it is not set
 */
public record Taint(String key, String value, Effect effect, long timeAdded) {
    public static final String NOT_READY = "node.kubernetes.io/not-ready";
    public static final String UNREACHABLE = "node.kubernetes.io/unreachable";
    public static final String UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
    public static final String MEMORY_PRESSURE = "node.kubernetes.io/memory-pressure";
    public static final String DISK_PRESSURE = "node.kubernetes.io/disk-pressure";
    public static final String PID_PRESSURE = "node.kubernetes.io/pid-pressure";
    public static final String NETWORK_UNAVAILABLE = "node.kubernetes.io/network-unavailable";
    public static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

    public enum Effect {
        NO_SCHEDULE("NoSchedule"),
        PREFER_NO_SCHEDULE("PreferNoSchedule"),
        NO_EXECUTE("NoExecute");

        private final String text;

        Effect(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    public Taint {
        timeAdded = Times.truncate(timeAdded);
    }

    public static Taint of(String key, Effect effect) {
        return new Taint(key, "", effect, Times.NEVER);
    }

    public static Taint of(Fields taint) {
        return new Taint(
                taint.string("key", ""),
                taint.string("value", ""),
                Enums.constant(Effect.class, taint, "effect", null),
                taint.time("timeAdded"));
    }

    /** Whether the other has the same key and effect, of which a node holds only one. */
    public boolean isLike(Taint other) {
        return effect == other.effect && key.equals(other.key);
    }

    /**
     * The first taint that none of the tolerations covers, or {@code null}.
     *
     * @param softOnesCount whether {@code PreferNoSchedule} taints count
     */
    public static @Nullable Taint firstUntolerated(
            List<Taint> taints, List<Toleration> tolerations, boolean softOnesCount) {
        for (int i = 0; i < taints.size(); i++) {
            Taint taint = taints.get(i);
            if ((softOnesCount || taint.effect() != Effect.PREFER_NO_SCHEDULE) && !taint.isToleratedBy(tolerations)) {
                return taint;
            }
        }
        return null;
    }

    /** Whether any of them tolerates it, for however long. */
    public boolean isToleratedBy(List<Toleration> tolerations) {
        for (int i = 0; i < tolerations.size(); i++) {
            if (tolerations.get(i).tolerates(this)) {
                return true;
            }
        }
        return false;
    }

    public Fields toFields() {
        return Fields.builder()
                .put("key", key)
                .putUnlessZero("value", value)
                .put("effect", effect.toString())
                .putTime("timeAdded", timeAdded)
                .build();
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
