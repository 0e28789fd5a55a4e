package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.store.Storage;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resizes;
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
    private final Storage storage;
    private final Kinds kinds;

    QuotaAdmission(ApiServer server, Storage storage, Kinds kinds) {
        this.server = server;
        this.storage = storage;
        this.kinds = kinds;
    }

    /** A new quota with its first status, so that it binds what is created in the same instant. */
    ApiObject withFirstStatus(ApiObject created) {
        if (!(created instanceof Unstructured quota && created.kind().equals(Kind.RESOURCE_QUOTA))
                || quota.status().has("hard")) {
            return created;
        }
        List<ApiObject> objects = new ArrayList<>(List.of(quota));
        server.kinds().stream()
                .filter(Kind::isNamespaced)
                .forEach(kind -> objects.addAll(storage.list(kind, quota.namespace())));
        Fields hard = quota.spec().object("hard");
        Map<String, Quantity> used = new TreeMap<>();
        hard.keys().forEach(name -> used.put(name, Quantity.ZERO));
        for (ApiObject object : objects) {
            if (kinds.of(object).isUnder(quota, object)) {
                kinds.of(object)
                        .quotaUsage(object, quota.meta().creationTime())
                        .forEach((name, amount) -> used.computeIfPresent(name, (key, sum) -> sum.plus(amount)));
            }
        }
        return quota.withStatus(
                Fields.EMPTY.withUnlessZero("hard", hard).withUnlessZero("used", Edits.resourceList(used)));
    }

    /** Charges every quota that covers the object with what it was not yet charged for, or none of them. */
    void charge(@Nullable ApiObject before, ApiObject object) {
        List<Unstructured> candidates = storage.list(Kind.RESOURCE_QUOTA, object.namespace());
        // A pod's update is charged only if it changes its size or scope, so a pod older than a quota can be changed.
        if (candidates.isEmpty()
                || (before instanceof Pod old
                        && object instanceof Pod pod
                        && Resizes.haveSameSize(old.spec(), pod.spec())
                        && old.specFields().has("activeDeadlineSeconds")
                                == pod.specFields().has("activeDeadlineSeconds"))) {
            return;
        }
        KindRules<ApiObject> rules = kinds.of(object);
        long now = object.meta().creationTime();
        Map<String, Quantity> usage = rules.quotaUsage(object, now);
        List<Unstructured> charged = new ArrayList<>();
        for (Unstructured quota : candidates) {
            if (rules.isUnder(quota, object)) {
                if (object instanceof Pod pod) {
                    requireStated(quota, pod);
                }
                Map<String, Quantity> earlier =
                        before != null && rules.isUnder(quota, before) ? rules.quotaUsage(before, now) : Map.of();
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
