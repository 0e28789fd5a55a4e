package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.Map;

/** The offerings that are left out for a while, since the cloud refused or interrupted one of their machines. */
final class UnavailableOfferings {
    private static final long LEFT_OUT_FOR = 3 * Times.MINUTE;

    private record Id(String type, String zone, String capacityType) {
        Id(InstanceType type, Offering offering) {
            this(type.name(), offering.zone(), offering.capacityType());
        }
    }

    private final ActorContext context;
    private final Runnable onChange;
    private final Map<Id, Long> until = new HashMap<>();
    private long version;
    private long lastEnd = Times.NEVER;
    private Urgency lastUrgency = Urgency.IDLE;

    UnavailableOfferings(ActorContext context, Runnable onChange) {
        this.context = context;
        this.onChange = onChange;
        // Once a zone has recovered, the return of its offerings is no longer in vain.
        context.service(Cloud.class).onRecovery(context, () -> context.at(lastEnd, Urgency.WORK, this::changed));
    }

    /** The urgency is that of the timer for the offering's return. It is idle if a new try would fail again. */
    void add(InstanceType type, Offering offering, Urgency urgency) {
        long end = context.now() + LEFT_OUT_FOR;
        until.put(new Id(type, offering), end);
        if (end != lastEnd || urgency != lastUrgency) {
            lastEnd = end;
            lastUrgency = urgency;
            context.at(end, urgency, () -> {
                until.values().removeIf(time -> time <= end);
                changed();
            });
        }
        changed();
    }

    private void changed() {
        version++;
        onChange.run();
    }

    boolean contains(InstanceType type, Offering offering) {
        return !until.isEmpty() && until.containsKey(new Id(type, offering));
    }

    long version() {
        return version;
    }
}
