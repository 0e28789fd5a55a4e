package io.towtank.core.actor;

import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Call;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A controller's queue, as client-go's: a key waits in it once however often it is added, is never synced twice at a
 * time, and is tried again with back-off when its sync fails.
 */
public final class WorkQueue<K> {
    /** client-go's default wait after a failed sync. */
    public static final Backoff RETRIES = new Backoff(5 * Times.MILLISECOND, 1000 * Times.SECOND);

    /** Reconciles the object that a key names. */
    @FunctionalInterface
    public interface Sync<K> {
        /**
         * The sync lasts until every call through this client is answered, also those made from the answers. It has
         * failed if one was refused for another reason than a missing object.
         */
        void run(K key, ApiClient api);
    }

    private final ActorContext context;
    private final ApiClient client;
    private final Sync<K> sync;
    private final Backoff retries;
    private final Map<K, Item> items = new HashMap<>();
    private final ArrayDeque<Item> line = new ArrayDeque<>();
    private int idleWorkers;

    /** A queue that syncs any number of keys side by side. */
    public WorkQueue(ActorContext context, ApiClient client, Sync<K> sync) {
        this(context, client, Integer.MAX_VALUE, sync);
    }

    /** A queue that syncs at most that many keys side by side; the others wait in line. */
    public WorkQueue(ActorContext context, ApiClient client, int workers, Sync<K> sync) {
        this(context, client, workers, RETRIES, sync);
    }

    public WorkQueue(ActorContext context, ApiClient client, int workers, Backoff retries, Sync<K> sync) {
        this.retries = retries;
        this.idleWorkers = workers;
        this.context = context;
        this.client = client;
        this.sync = sync;
    }

    /** Syncs the key at this instant, after all else that is due; or after the sync of it that is under way. */
    public void add(K key) {
        item(key).add();
    }

    /** Adds the key at that time, unless it is to be added earlier. */
    public void addAt(K key, long time) {
        addAt(key, time, Urgency.WORK);
    }

    public void addAt(K key, long time, Urgency urgency) {
        item(key).later().ringBy(time, urgency);
    }

    /** Drops the key's pending {@link #addAt}, which would otherwise keep the simulation from settling. */
    public void cancelLater(K key) {
        Item item = items.get(key);
        if (item != null) {
            item.later().cancel();
            item.forgetIfIdle();
        }
    }

    /** Marks a sync that did nothing because its view is stale. It counts neither as a success nor as a failure. */
    public void postpone(K key) {
        Item item = items.get(key);
        if (item != null) {
            item.postponed = true;
        }
    }

    /** Fails the sync that is under way for want of something that no call was made for. It is retried with back-off. */
    public void fail(K key) {
        item(key).failed = true;
    }

    private void dispatch() {
        if (idleWorkers > 0 && !line.isEmpty()) {
            idleWorkers--;
            context.after(0, line.removeFirst());
        }
    }

    private Item item(K key) {
        return items.computeIfAbsent(key, Item::new);
    }

    private final class Item implements ApiClient, Runnable {
        private final K key;
        private @Nullable Alarm later;
        private @Nullable Alarm retry;
        private boolean waiting;
        private boolean postponed;
        private boolean failed;
        private long cause;
        private int unfinished;
        private @Nullable ApiException refusal;
        private int failures;

        Item(K key) {
            this.key = key;
        }

        Alarm later() {
            if (later == null) {
                later = new Alarm(context, this::add);
            }
            return later;
        }

        void add() {
            if (!waiting) {
                waiting = true;
                cause = context.cause();
                if (unfinished == 0) {
                    line.addLast(this);
                    dispatch();
                }
            }
        }

        @Override
        public void run() {
            waiting = false;
            postponed = false;
            failed = false;
            refusal = null;
            context.setCause(cause);
            unfinished++;
            sync.run(key, this);
            finishOne();
        }

        @Override
        public <T> Call<T> call(Function<ApiServer, T> request) {
            unfinished++;
            return client.call(request).then(reply -> {
                if (!reply.isOk() && !reply.isNotFound()) {
                    refusal = reply.refusal();
                }
                // The caller's own handlers come after this one, and may make further calls.
                if (unfinished > 1) {
                    unfinished--;
                } else {
                    context.after(0, this::finishOne);
                }
            });
        }

        private void finishOne() {
            if (--unfinished > 0) {
                return;
            }
            if (refusal != null || failed) {
                failures++;
                // A conflict comes from a stale view, which catches up by itself. Any other refusal needs a change.
                boolean passing = refusal != null && refusal.reason().equals("Conflict");
                // As in client-go, a retry that is due sooner is not put off by a further failure.
                retry = retry == null ? new Alarm(context, this::add) : retry;
                retry.ringBy(context.now() + retries.after(failures), passing ? Urgency.WORK : Urgency.RETRY);
            } else if (!postponed) {
                failures = 0;
                if (retry != null) {
                    retry.cancel();
                }
            }
            if (waiting) {
                line.addLast(this);
            }
            forgetIfIdle();
            idleWorkers++;
            dispatch();
        }

        void forgetIfIdle() {
            if (!waiting && unfinished == 0 && failures == 0 && (later == null || !later.isPending())) {
                items.remove(key, this);
            }
        }
    }
}
