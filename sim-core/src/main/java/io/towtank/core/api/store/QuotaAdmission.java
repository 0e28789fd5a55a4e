package io.towtank.core.api.store;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Quotas;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The admission plugin ResourceQuota. It only ever raises {@code status.used}; the quota controller lowers it. */
final class QuotaAdmission {
    private static final List<String> TO_BE_STATED =
            List.of("cpu", "limits.cpu", "limits.memory", "memory", "requests.cpu", "requests.memory");

    private final ApiServer server;
    private final ByNamespace quotas;

    QuotaAdmission(ApiServer server, Storage storage) {
        this.server = server;
        this.quotas = new ByNamespace(storage, Kind.RESOURCE_QUOTA);
    }

    /** A new quota with its first status, so that it binds what is created in the same instant. */
    Unstructured open(Unstructured quota) {
        quotas.add(quota.key());
        if (quota.status().has("hard")) {
            return quota;
        }
        List<ApiObject> objects = new ArrayList<>(List.of(quota));
        server.kinds().stream().filter(Kind::isNamespaced).forEach(kind -> objects.addAll(server.list(kind)));
        return quota.withStatus(Quotas.status(quota, objects, quota.meta().creationTime()));
    }

    /** Charges every quota that covers the object with what it was not yet charged for, or none of them. */
    void charge(@Nullable ApiObject before, ApiObject object) {
        List<Unstructured> candidates = quotas.in(object.namespace());
        if (object.kind().equals(Kind.RESOURCE_QUOTA)) {
            // A new quota is not stored yet, so that look-up has just taken it for a deleted one.
            quotas.add(object.key());
        }
        if (candidates.isEmpty()) {
            return;
        }
        long now = object.meta().creationTime();
        Map<String, Quantity> usage = Quotas.usage(object, now);
        List<Unstructured> charged = new ArrayList<>();
        for (Unstructured quota : candidates) {
            if (Quotas.covers(quota, object)) {
                if (object instanceof Pod pod) {
                    requireStated(quota, pod);
                }
                Map<String, Quantity> earlier =
                        before != null && Quotas.covers(quota, before) ? Quotas.usage(before, now) : Map.of();
                Map<String, Quantity> requested = new TreeMap<>();
                for (String name : quota.status().object("hard").keys()) {
                    Quantity more =
                            usage.getOrDefault(name, Quantity.ZERO).minus(earlier.getOrDefault(name, Quantity.ZERO));
                    if (more.signum() > 0) {
                        requested.put(name, more);
                    }
                }
                if (!requested.isEmpty()) {
                    charged.add(withCharge(quota, requested, object));
                }
            }
        }
        charged.forEach(server::update);
    }

    /** No other update of a pod is put to the quotas, so one that is older than a quota can still be changed. */
    static boolean mayChangeScope(Pod before, Pod after) {
        return before.specFields().has("activeDeadlineSeconds")
                != after.specFields().has("activeDeadlineSeconds");
    }

    private static Unstructured withCharge(Unstructured quota, Map<String, Quantity> requested, ApiObject object) {
        Map<String, Quantity> hard = Resources.quantities(quota.status().object("hard"));
        Map<String, Quantity> used = Resources.quantities(quota.status().object("used"));
        Map<String, Quantity> after = new TreeMap<>(used);
        List<String> exceeded = new ArrayList<>();
        requested.forEach((name, more) -> {
            if (after.merge(name, more, Quantity::plus).compareTo(hard.getOrDefault(name, Quantity.ZERO)) > 0) {
                exceeded.add(name);
            }
        });
        if (!exceeded.isEmpty()) {
            throw ApiException.forbidden(
                    object.key(),
                    "",
                    "exceeded quota: " + quota.name() + ", requested: " + listed(exceeded, requested) + ", used: "
                            + listed(exceeded, used) + ", limited: " + listed(exceeded, hard));
        }
        return quota.withStatus(quota.status().with("used", Edits.resourceList(after)));
    }

    /** Under a quota on CPU or memory every container must state its amount, unless the pod states its own. */
    private static void requireStated(Unstructured quota, Pod pod) {
        Fields own = pod.specFields().object("resources");
        if (!own.object("requests").isEmpty() || !own.object("limits").isEmpty()) {
            return;
        }
        List<String> missing = new ArrayList<>();
        for (String name : TO_BE_STATED) {
            if (quota.status().object("hard").has(name)) {
                String side = name.startsWith("limits.") ? "limits" : "requests";
                String resource = name.substring(name.indexOf('.') + 1);
                List<String> silent = new ArrayList<>();
                pod.spec().allContainers().forEach(container -> {
                    if (!container.fields().object("resources").object(side).has(resource)) {
                        silent.add(container.name());
                    }
                });
                if (!silent.isEmpty()) {
                    missing.add(name + " for: " + silent.stream().sorted().collect(Collectors.joining(",")));
                }
            }
        }
        if (!missing.isEmpty()) {
            throw ApiException.forbidden(
                    pod.key(),
                    "spec.containers",
                    "failed quota: " + quota.name() + ": must specify " + String.join("; ", missing));
        }
    }

    private static String listed(List<String> names, Map<String, Quantity> amounts) {
        return names.stream()
                .map(name -> name + "=" + amounts.getOrDefault(name, Quantity.ZERO))
                .collect(Collectors.joining(","));
    }
}
