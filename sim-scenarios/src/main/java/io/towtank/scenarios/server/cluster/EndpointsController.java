package io.towtank.scenarios.server.cluster;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the Endpoints of each Service that has a selector. It reads the Service's slices, where upstream reads pods. */
final class EndpointsController {
    static final Kind<Unstructured> KIND = Kind.of("v1", "Endpoints", "endpoints", true, List.of("ep"));
    static final String SERVICE_LABEL = "kubernetes.io/service-name";
    private static final String OVER_CAPACITY = "endpoints.kubernetes.io/over-capacity";
    private static final int MAX_ADDRESSES = 1000;

    private final View<Unstructured> services;
    private final View.Index<Key<Unstructured>, Unstructured> slices;

    private record Address(List<Fields> ports, boolean ready, Fields fields) {}

    private EndpointsController(ActorContext context) {
        this.services = context.view(Kind.SERVICE);
        this.slices = context.view(Kind.ENDPOINT_SLICE).index(EndpointsController::serviceOf);
    }

    static void start(ActorContext context) {
        EndpointsController controller = new EndpointsController(context);
        WorkQueue<Key<Unstructured>> queue = new WorkQueue<>(context, context.api(), controller::sync);
        controller.services.onChange((before, after) ->
                queue.add(Objects.requireNonNull(after != null ? after : before).key()));
        context.view(Kind.ENDPOINT_SLICE).onChange((before, after) -> {
            Key<Unstructured> service = serviceOf(Objects.requireNonNull(after != null ? after : before));
            if (service != null) {
                queue.add(service);
            }
        });
        context.view(KIND).onChange((before, after) -> {
            if (before != null && after == null) {
                queue.add(Kind.SERVICE.key(before.namespace(), before.name()));
            }
        });
    }

    private static @Nullable Key<Unstructured> serviceOf(Unstructured slice) {
        String name = slice.labels().get(SERVICE_LABEL);
        String manager = slice.labels().get("endpointslice.kubernetes.io/managed-by");
        return name != null && "endpointslice-controller.k8s.io".equals(manager)
                ? Kind.SERVICE.key(slice.namespace(), name)
                : null;
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured service = services.get(key);
        Key<Unstructured> own = KIND.key(key.namespace(), key.name());
        if (service == null) {
            api.delete(own, Deletion.DEFAULT);
            return;
        } else if (service.selector().isNothing()
                || service.spec().string("type", "").equals("ExternalName")) {
            return;
        }
        List<Address> addresses = addressesOf(key);
        Fields body = Fields.EMPTY.withUnlessZero(
                "subsets", subsets(addresses.subList(0, Math.min(addresses.size(), MAX_ADDRESSES))));
        boolean headless = service.spec().string("clusterIP", "").equals("None");
        Labels labels = service.labels()
                .with("service.kubernetes.io/headless", headless ? "" : null)
                .with("endpoints.kubernetes.io/managed-by", "endpoint-controller");
        api.call(server -> {
            Unstructured stored = server.get(own);
            Meta meta = (stored == null ? Meta.named(key.namespace(), key.name()) : stored.meta())
                    .withLabels(labels)
                    .withAnnotation(OVER_CAPACITY, addresses.size() > MAX_ADDRESSES ? "truncated" : null);
            return stored == null
                    ? server.create(
                            Unstructured.of(server.kind("v1", KIND.name()).unstructured(), meta, body))
                    : server.update(stored.withMeta(meta).withBody(body));
        });
    }

    /** The ready addresses come first. A terminating pod is left out, unless its Service publishes it as ready. */
    private List<Address> addressesOf(Key<Unstructured> service) {
        List<Address> addresses = new ArrayList<>();
        for (Unstructured slice : slices.get(service)) {
            List<Fields> ports = slice.body().objects("ports").stream()
                    .map(port -> port.withUnlessZero("name", port.get("name")))
                    .toList();
            for (Fields endpoint : slice.body().objects("endpoints")) {
                boolean ready = endpoint.object("conditions").bool("ready", true);
                if (ready || !endpoint.object("conditions").bool("terminating", false)) {
                    Fields address = Fields.of(
                                    "hostname", endpoint.get("hostname"), "nodeName", endpoint.get("nodeName"))
                            .with("targetRef", endpoint.get("targetRef"));
                    endpoint.strings("addresses")
                            .forEach(ip -> addresses.add(new Address(ports, ready, address.with("ip", ip))));
                }
            }
        }
        addresses.sort(Comparator.comparing((Address address) -> !address.ready())
                .thenComparing(address -> address.fields().string("ip", "")));
        return addresses;
    }

    private static List<Fields> subsets(List<Address> addresses) {
        Map<List<Fields>, List<Address>> byPorts = new LinkedHashMap<>();
        addresses.forEach(address -> byPorts.computeIfAbsent(address.ports(), ports -> new ArrayList<>())
                .add(address));
        List<Fields> subsets = new ArrayList<>();
        byPorts.forEach((ports, members) -> subsets.add(Fields.EMPTY
                .withUnlessZero(
                        "addresses",
                        members.stream()
                                .filter(Address::ready)
                                .map(Address::fields)
                                .toList())
                .withUnlessZero(
                        "notReadyAddresses",
                        members.stream()
                                .filter(each -> !each.ready())
                                .map(Address::fields)
                                .toList())
                .withUnlessZero("ports", ports)));
        return subsets;
    }
}
