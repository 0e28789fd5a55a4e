package io.towtank.plugins.controllers.internal.workload;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Call;
import io.towtank.core.api.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes several calls, and goes on when all are answered. A missing object does not count as a refusal. */
public final class Calls {
    /** What follows the calls. */
    @FunctionalInterface
    public interface Done {
        void run(int succeeded, @Nullable ApiException refusal);
    }

    private final IntFunction<Call<?>> calls;
    private final int count;
    private final Runnable beforeBatch;
    private final Done done;
    private int sent;
    private int answered;
    private int succeeded;
    private @Nullable ApiException refusal;

    private Calls(IntFunction<Call<?>> calls, int count, Runnable beforeBatch, Done done) {
        this.calls = calls;
        this.count = count;
        this.beforeBatch = beforeBatch;
        this.done = done;
    }

    public static <T> void all(List<T> subjects, Function<T, Call<?>> call, Done done) {
        new Calls(index -> call.apply(subjects.get(index)), subjects.size(), () -> {}, done).send(subjects.size());
    }

    /** Calls in batches that double, so that what is doomed, as by a quota, is tried only a few times. */
    public static void slowStart(ActorContext context, int count, IntFunction<Call<?>> call, Done done) {
        long cause = context.cause();
        new Calls(call, count, () -> context.setCause(cause), done).send(1);
    }

    private void send(int batch) {
        beforeBatch.run();
        if (sent == count || refusal != null) {
            done.run(succeeded, refusal);
            return;
        }
        int end = Math.min(count, sent + batch);
        while (sent < end) {
            calls.apply(sent++).then(this::answered);
        }
    }

    private void answered(Reply<?> reply) {
        if (reply.isOk()) {
            succeeded++;
        } else if (!reply.isNotFound()) {
            refusal = reply.refusal();
        }
        if (++answered == sent) {
            send(sent + 1);
        }
    }
}
