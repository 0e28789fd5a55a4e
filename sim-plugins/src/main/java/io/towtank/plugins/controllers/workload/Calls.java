package io.towtank.plugins.controllers.workload;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Call;
import io.towtank.core.api.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes several calls, and goes on when all are answered. A missing object does not count as a refusal. */
public final class Calls {
    @FunctionalInterface
    public interface Done {
        void run(int succeeded, @Nullable ApiException refusal);
    }

    private final IntFunction<Call<?>> calls;
    private final int count;
    private final IntUnaryOperator batchOf;
    private final Consumer<List<Integer>> beforeBatch;
    private final Done done;
    private int sent;
    private int answered;
    private int succeeded;
    private @Nullable ApiException refusal;

    private Calls(
            IntFunction<Call<?>> calls,
            int count,
            IntUnaryOperator batchOf,
            Consumer<List<Integer>> beforeBatch,
            Done done) {
        this.calls = calls;
        this.count = count;
        this.batchOf = batchOf;
        this.beforeBatch = beforeBatch;
        this.done = done;
    }

    public static <T> void all(List<T> subjects, Function<T, Call<?>> call, Done done) {
        new Calls(index -> call.apply(subjects.get(index)), subjects.size(), index -> 0, batch -> {}, done).send();
    }

    /**
     * Makes calls in batches that double in size, so that calls which must fail are tried only a few times. Upstream
     * makes the calls of a batch concurrently, so their order is random.
     */
    public static void slowStart(ActorContext context, int count, IntFunction<Call<?>> call, Done done) {
        slowStart(context, count, index -> index, call, done);
    }

    /** A slow start over a longer list, in which the calls have these ascending positions and the rest need none. */
    public static void slowStart(
            ActorContext context, int count, IntUnaryOperator position, IntFunction<Call<?>> call, Done done) {
        long cause = context.cause();
        Consumer<List<Integer>> beforeBatch = batch -> {
            context.setCause(cause);
            context.random().shuffle(batch);
        };
        new Calls(call, count, index -> Integer.highestOneBit(position.applyAsInt(index) + 1), beforeBatch, done)
                .send();
    }

    private void send() {
        List<Integer> batch = new ArrayList<>();
        while (refusal == null
                && sent < count
                && (batch.isEmpty() || batchOf.applyAsInt(sent) == batchOf.applyAsInt(sent - 1))) {
            batch.add(sent++);
        }
        beforeBatch.accept(batch);
        if (batch.isEmpty()) {
            done.run(succeeded, refusal);
        }
        batch.forEach(index -> calls.apply(index).then(this::answered));
    }

    private void answered(Reply<?> reply) {
        if (reply.isOk()) {
            succeeded++;
        } else if (!reply.isNotFound()) {
            refusal = reply.refusal();
        }
        if (++answered == sent) {
            send();
        }
    }
}
