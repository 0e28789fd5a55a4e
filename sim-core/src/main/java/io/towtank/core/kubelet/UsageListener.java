package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Collects the changes of usage at one instant, and tells an actor of them in one timer. */
final class UsageListener {
    private final ActorContext context;
    private final Consumer<Pod> onPod;
    private final Runnable onAny;
    private final Alarm alarm;
    private Map<Key<Pod>, Pod> changed = new LinkedHashMap<>();
    private boolean any;

    UsageListener(ActorContext context, Consumer<Pod> onPod, Runnable onAny) {
        this.context = context;
        this.onPod = onPod;
        this.onAny = onAny;
        this.alarm = new Alarm(context, this::tell);
    }

    void changed(Pod pod) {
        changed.put(pod.key(), pod);
        alarm.ringBy(context.now());
    }

    void anyChanged() {
        any = true;
        alarm.ringBy(context.now());
    }

    private void tell() {
        Collection<Pod> pods = changed.values();
        changed = new LinkedHashMap<>();
        if (any) {
            any = false;
            onAny.run();
        }
        pods.forEach(onPod);
    }
}
