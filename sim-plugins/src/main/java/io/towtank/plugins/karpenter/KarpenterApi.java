package io.towtank.plugins.karpenter;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;

/** The kinds, labels, annotations and taints of {@code karpenter.sh/v1}. */
final class KarpenterApi {
    static final String VERSION = "karpenter.sh/v1";
    static final Kind<Unstructured> NODE_POOL = Kind.global(VERSION, "NodePool");
    static final Kind<Unstructured> NODE_CLAIM = Kind.global(VERSION, "NodeClaim");

    static final String POOL_LABEL = "karpenter.sh/nodepool";
    static final String REGISTERED_LABEL = "karpenter.sh/registered";
    static final String INITIALIZED_LABEL = "karpenter.sh/initialized";
    static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    static final String HASH = "karpenter.sh/nodepool-hash";
    static final String TERMINATION_TIME = "karpenter.sh/nodeclaim-termination-timestamp";
    static final String FINALIZER = "karpenter.sh/termination";

    static final Taint DISRUPTED = Taint.of("karpenter.sh/disrupted", Taint.Effect.NO_SCHEDULE);
    static final Taint UNREGISTERED = Taint.of("karpenter.sh/unregistered", Taint.Effect.NO_EXECUTE);

    private KarpenterApi() {}

    static boolean isV1(Unstructured object) {
        return object.body().string("apiVersion", VERSION).equals(VERSION);
    }

    static boolean hasDoNotDisrupt(ApiObject object) {
        return "true".equals(object.meta().annotations().get(DO_NOT_DISRUPT));
    }

    /** Reads a duration in nanoseconds; the word {@code Never} gives {@link Times#FOREVER}. */
    static long duration(Fields parent, String key, String otherwise) {
        String text = parent.string(key, otherwise);
        try {
            return text.equals("Never") ? Times.FOREVER : Durations.parse(text);
        } catch (BadInputException problem) {
            throw problem.under(key);
        }
    }

    /** The time that long after another, or {@link Times#FOREVER}. */
    static long after(long time, long duration) {
        return duration >= Times.FOREVER - time ? Times.FOREVER : time + duration;
    }
}
