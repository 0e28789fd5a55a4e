package io.towtank.core.model;

/**
 * One entry of a status's {@code conditions}.
 *
 * @param status {@code True}, {@code False} or {@code Unknown}
 * @param since its {@code lastTransitionTime}
 * @param other its further fields, such as {@code lastHeartbeatTime}
 */
public record Condition(String type, String status, String reason, String message, long since, Fields other) {
    public static final String READY = "Ready";
    public static final String POD_SCHEDULED = "PodScheduled";
    public static final String DISRUPTION_TARGET = "DisruptionTarget";

    public Condition {
        since = Times.truncate(since);
    }

    public static Condition of(String type, boolean status, long since) {
        return of(type, status, "", "", since);
    }

    public static Condition of(String type, boolean status, String reason, String message, long since) {
        return new Condition(type, status ? "True" : "False", reason, message, since, Fields.EMPTY);
    }

    static Condition of(Fields condition) {
        return condition.decoded(Condition.class, Condition::decode);
    }

    private static Condition decode(Fields condition) {
        return new Condition(
                condition.string("type", ""),
                condition.string("status", ""),
                condition.string("reason", ""),
                condition.string("message", ""),
                condition.time("lastTransitionTime"),
                condition
                        .without("type")
                        .without("status")
                        .without("reason")
                        .without("message")
                        .without("lastTransitionTime"));
    }

    /** False for {@code Unknown} too. */
    public boolean isTrue() {
        return status.equals("True");
    }

    /** This condition as the successor of an earlier one: it keeps the time of transition while the status stays. */
    public Condition after(Condition earlier) {
        if (!status.equals(earlier.status)) {
            return this;
        }
        // The journal keeps every version of a status, so versions share the conditions that stay as they are.
        boolean same = reason.equals(earlier.reason) && message.equals(earlier.message) && other.equals(earlier.other);
        return same ? earlier : withSince(earlier.since);
    }

    public Condition withSince(long time) {
        return new Condition(type, status, reason, message, time, other);
    }

    /** A copy with a further timestamp, such as {@code lastUpdateTime}. */
    public Condition withTime(String key, long time) {
        return new Condition(type, status, reason, message, since, other.with(key, Times.format(time)));
    }

    /** The result remembers this condition, since whoever writes a status soon reads it again. */
    Fields toFields() {
        Fields fields = Fields.builder()
                .put("type", type)
                .put("status", status)
                .putAll(other)
                .putTime("lastTransitionTime", since)
                .putUnlessZero("reason", reason)
                .putUnlessZero("message", message)
                .build();
        fields.decoded(Condition.class, same -> this);
        return fields;
    }
}
