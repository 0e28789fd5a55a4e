package io.towtank.plugins.controllers.workload;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.Call;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One sync of one owner: what it sees of the owner, and the writes that it can make. */
public final class Sync {
    private final ActorContext context;
    private final WorkQueue<Key<Unstructured>> queue;
    private final EventRecorder events;
    private final ApiClient api;
    private final Unstructured owner;
    private final Dependents<?> dependents;

    Sync(
            ActorContext context,
            WorkQueue<Key<Unstructured>> queue,
            EventRecorder events,
            ApiClient api,
            Unstructured owner,
            Dependents<?> dependents) {
        this.context = context;
        this.queue = queue;
        this.events = events;
        this.api = api;
        this.owner = owner;
        this.dependents = dependents;
    }

    public Unstructured owner() {
        return owner;
    }

    public ActorContext context() {
        return context;
    }

    public long now() {
        return context.now();
    }

    public ApiClient api() {
        return api;
    }

    /** Holds the next sync back until the view of the dependents shows this write to one of them. */
    public <T extends ApiObject> Call<T> expect(Call<T> write) {
        return write.onSuccess(written -> dependents.memberWrite =
                Math.max(dependents.memberWrite, written.meta().version()));
    }

    public Call<Unstructured> patchOwner(UnaryOperator<Unstructured> change) {
        return api.patch(owner, change)
                .onSuccess(written -> dependents.ownerWrite = written.meta().version());
    }

    /** Writes the status if it has changed. */
    public void writeStatus(Fields status) {
        if (!status.equals(owner.status())) {
            patchOwner(current -> current.withStatus(status));
        }
    }

    /** Asks for another sync at that time, unless it is {@link Times#NEVER}. An earlier sync must ask again. */
    public void againAt(long time) {
        againAt(time, Urgency.WORK);
    }

    public void againAt(long time, Urgency urgency) {
        if (time != Times.NEVER) {
            dependents.hasTimer = true;
            queue.addAt(owner.key(), time, urgency);
        }
    }

    /** Sets the cause to the last change of the spec or loss of a pod, instead of the event that woke this sync. */
    public void attributeToLastTrigger() {
        context.setCause(dependents.lastTrigger);
    }

    public void normal(String reason, Supplier<String> message) {
        events.normal(owner.key(), reason, message);
    }

    public void warning(String reason, Supplier<String> message) {
        events.warning(owner.key(), reason, message);
    }
}
