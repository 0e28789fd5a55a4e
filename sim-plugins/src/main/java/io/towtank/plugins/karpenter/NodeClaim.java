package io.towtank.plugins.karpenter;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.Objects;

/** One version of a NodeClaim. */
record NodeClaim(Unstructured object) {
    static final String LAUNCHED = "Launched";
    static final String REGISTERED = "Registered";
    static final String INITIALIZED = "Initialized";
    static final String CONSOLIDATABLE = "Consolidatable";
    static final String DRIFTED = "Drifted";
    static final String DISRUPTION_REASON = "DisruptionReason";

    String name() {
        return object.name();
    }

    /** The name of its machine and its node. A machine that is launched here has the name of its claim. */
    String nodeName() {
        return object.status().string("nodeName", name());
    }

    String poolName() {
        return Objects.requireNonNullElse(object.labels().get(KarpenterApi.POOL_LABEL), "");
    }

    ClaimSpec spec() {
        return ClaimSpec.of(object.spec());
    }

    private Conditions conditions() {
        return object.status().decoded(Conditions.class, Conditions::of);
    }

    boolean is(String condition) {
        return conditions().isTrue(condition);
    }

    /** When that condition became true; {@link Times#NEVER} if it is not. */
    long since(String type) {
        Condition condition = conditions().get(type);
        if (condition == null || !condition.isTrue()) {
            return Times.NEVER;
        }
        return condition.since() == Times.NEVER ? object.meta().creationTime() : condition.since();
    }

    /** The reason of that condition; empty unless it is true. */
    String reason(String type) {
        Condition condition = conditions().get(type);
        return condition == null || !condition.isTrue() ? "" : condition.reason();
    }

    long lastPodEvent() {
        return object.status().time("lastPodEventTime");
    }

    long expiry() {
        return KarpenterApi.after(object.meta().creationTime(), spec().expireAfter());
    }

    /** When the drain of its node must be over, or {@link Times#FOREVER}. */
    long terminationTime() {
        long given = object.meta().annotations().time(KarpenterApi.TERMINATION_TIME);
        if (given != Times.NEVER) {
            return given;
        }
        return object.isTerminating()
                ? KarpenterApi.after(object.meta().deletionTime(), spec().terminationGracePeriod())
                : Times.FOREVER;
    }

    static Unstructured with(Unstructured claim, String type, long now) {
        return with(claim, type, type, now);
    }

    static Unstructured with(Unstructured claim, String type, String reason, long now) {
        Condition condition = Condition.of(type, true, reason, "", Times.truncate(now));
        return claim.withStatus(claim.conditions().with(condition).into(claim.status()));
    }

    static Unstructured without(Unstructured claim, String type) {
        return claim.withStatus(claim.conditions().without(type).into(claim.status()));
    }
}
