package io.towtank.plugins.controllers.quota;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each quota's status. Admission raises {@code used} before this controller sees the new object, so it lowers the
 * sums only when something has gone, or when the quota has changed.
 */
public final class ResourceQuotaController {
    private static final long RECOUNT_PERIOD = 5 * Times.MINUTE;

    private final ActorContext context;
    private final Kinds rules;
    private final long startedAt;
    private final QuotaKinds quotaKinds;
    private final View<Unstructured> quotas;
    private final WorkQueue<Key<Unstructured>> queue;
    private final WorkQueue<Key<Unstructured>> recounts;
    private final Map<String, Map<Key<Unstructured>, QuotaUsage>> ledgers = new HashMap<>();
    private final Map<Kind<?>, View.Index<String, ? extends ApiObject>> byNamespace = new HashMap<>();
    private final Set<Key<Unstructured>> mayFall = new HashSet<>();
    /** When each terminating pod stops being charged, as it must when its node is dead. */
    private final Map<Key<?>, Timer> expiries = new HashMap<>();

    private ResourceQuotaController(ActorContext context, ApiClient client, Supplier<List<Kind<?>>> discovery) {
        this.context = context;
        this.rules = context.service(Kinds.class);
        this.quotaKinds = new QuotaKinds(rules, discovery);
        this.quotas = context.view(Kind.RESOURCE_QUOTA);
        this.queue = new WorkQueue<>(context, client, this::sync);
        this.startedAt = context.now();
        this.recounts = new WorkQueue<>(context, client, (key, api) -> {
            mayFall.add(key);
            queue.add(key);
        });
    }

    /** The discovery gives the kinds that the API server knows. */
    public static Actor actor(Supplier<List<Kind<?>>> discovery, RateLimit limit) {
        return context -> {
            ResourceQuotaController controller =
                    new ResourceQuotaController(context, limit.connect(context), discovery);
            controller.quotas.onChange(controller::quotaChanged);
        };
    }

    private void quotaChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (after != null) {
            open(after);
            awaitRecount(after.key());
        } else if (before != null) {
            mayFall.remove(before.key());
            recounts.cancelLater(before.key());
            ledgers.computeIfPresent(before.namespace(), (namespace, open) -> {
                open.remove(before.key());
                return open.isEmpty() ? null : open;
            });
        }
    }

    private void open(Unstructured quota) {
        Map<Key<Unstructured>, QuotaUsage> open =
                ledgers.computeIfAbsent(quota.namespace(), name -> new LinkedHashMap<>());
        QuotaUsage old = open.get(quota.key());
        if (old != null && old.isFor(quota, quotaKinds)) {
            return;
        }
        QuotaKinds.Counted counted = quotaKinds.under(quota);
        QuotaUsage ledger = new QuotaUsage(rules, quota, counted);
        for (Kind<?> kind : counted.kinds()) {
            for (ApiObject object :
                    byNamespace.computeIfAbsent(kind, this::watch).get(quota.namespace())) {
                ledger.charge(object.key(), object, context.now());
                awaitExpiry(object);
            }
        }
        open.put(quota.key(), ledger);
        mayFall.add(quota.key());
        queue.add(quota.key());
    }

    private <T extends ApiObject> View.Index<String, T> watch(Kind<T> kind) {
        View<T> view = context.view(kind);
        view.onChange((before, after) -> {
            if (after != null) {
                charge(after.key(), after, before != null);
            } else if (before != null) {
                charge(before.key(), null, true);
            }
        });
        return view.index(ApiObject::namespace);
    }

    private void charge(Key<?> key, @Nullable ApiObject object, boolean existed) {
        Timer expiry = expiries.remove(key);
        if (expiry != null) {
            expiry.cancel();
        }
        Map<Key<Unstructured>, QuotaUsage> open = ledgers.get(key.namespace());
        if (open == null) {
            return;
        }
        open.forEach((quota, ledger) -> {
            if (ledger.charge(key, object, context.now())) {
                if (existed) {
                    mayFall.add(quota);
                }
                queue.add(quota);
            }
        });
        awaitExpiry(object);
    }

    private void awaitExpiry(@Nullable ApiObject object) {
        if (object instanceof Pod pod && pod.isTerminating() && rules.of(pod).chargedUntil(pod) >= context.now()) {
            expiries.computeIfAbsent(
                    pod.key(), key -> context.at(rules.of(pod).chargedUntil(pod) + 1, () -> charge(key, pod, true)));
        }
    }

    /**
     * The periodic recount corrects what no change of an object does: the charge for a creation that failed after
     * admission, and a sum that was written from a late view.
     */
    private void awaitRecount(Key<Unstructured> key) {
        Unstructured quota = quotas.get(key);
        QuotaUsage ledger = ledgers.getOrDefault(key.namespace(), Map.of()).get(key);
        if (quota != null && ledger != null && ledger.differsFrom(quota.status())) {
            recounts.addAt(key, context.now() + RECOUNT_PERIOD - (context.now() - startedAt) % RECOUNT_PERIOD);
        } else {
            recounts.cancelLater(key);
        }
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        awaitRecount(key);
        Unstructured quota = quotas.get(key);
        QuotaUsage ledger = ledgers.getOrDefault(key.namespace(), Map.of()).get(key);
        boolean falls = mayFall.remove(key);
        if (quota == null || ledger == null || !(falls || ledger.exceeds(quota.status()))) {
            return;
        }
        // Sent even if it looks the same: a conflict then shows that this view of the quota was behind.
        api.update(quota.withStatus(ledger.status())).then(reply -> {
            if (falls && !reply.isOk() && !reply.isNotFound()) {
                mayFall.add(key);
            }
        });
    }
}
