package io.towtank.plugins.controllers.endpoints;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Call;
import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.NodePods;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.controllers.shared.SelectedPods;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the EndpointSlices of each Service that has a selector in step with its pods and their readiness. */
public final class EndpointSliceController {
    private static final int MOST_ENDPOINTS = 1000;
    private static final int WORKERS = 5;

    private final ActorContext context;
    private final int capacity;
    private final View<Unstructured> services;
    private final View<Unstructured> slices;
    private final View.Index<Key<Unstructured>, Unstructured> slicesByService;
    private final SelectedPods selected;
    private final WorkQueue<Key<Unstructured>> queue;
    private final Map<Key<?>, Published> published = new HashMap<>();
    /** The nodes that a partial dump left out, which do not count as deleted. */
    private final Set<String> outsideDump;
    /** The missing nodes whose pods were left out of a slice. Upstream retries their Services instead. */
    private final Set<String> awaited = new HashSet<>();

    private @Nullable View<Node> nodes;

    /** A Service's slices, and the pods that have changed since they were worked out. */
    private static final class Published {
        final SliceSet set;
        final Set<Key<Pod>> changed = new LinkedHashSet<>();

        // These follow from the Service's labels and spec, and the ports also from the spec of the last pod.
        Selector selector = Selector.NOTHING;
        Labels labels = Labels.NONE;
        List<Fields> ports = List.of();

        @Nullable
        PodSpec portsOf;

        Published(SliceSet set) {
            this.set = set;
        }

        List<Fields> ports(Unstructured service, PodSpec spec) {
            if (!spec.equals(portsOf)) {
                portsOf = spec;
                ports = Endpoints.ports(service, spec);
            }
            return ports;
        }
    }

    private EndpointSliceController(ActorContext context, ApiClient client, int capacity, Set<String> outsideDump) {
        this.outsideDump = outsideDump;
        this.context = context;
        this.capacity = capacity;
        this.services = context.view(Kind.SERVICE);
        this.slices = context.view(Kind.ENDPOINT_SLICE);
        this.slicesByService = slices.index(Endpoints::serviceOf);
        this.selected = new SelectedPods(context);
        this.queue = new WorkQueue<>(context, client, WORKERS, this::sync);
    }

    public static Actor actor(ApiServer server, Flags flags, RateLimit limit) {
        int capacity = flags.integer(
                "max-endpoints-per-slice", 1, MOST_ENDPOINTS, 100, "The most endpoints in one EndpointSlice.");
        Set<String> outsideDump = new HashSet<>();
        server.list(Kind.POD).forEach(pod -> outsideDump.add(pod.nodeName()));
        outsideDump.removeIf(node -> server.get(Kind.NODE.key(node)) != null);
        return context -> {
            EndpointSliceController controller =
                    new EndpointSliceController(context, limit.connect(context), capacity, outsideDump);
            controller.slices.onChange(controller::sliceChanged);
            controller.services.onChange(controller::serviceChanged);
            controller.selected.start();
        };
    }

    private void serviceChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (after == null
                || after.selector().isNothing()
                || after.spec().string("type", "").equals("ExternalName")) {
            // The garbage collector deletes the slices of a deleted Service.
            if (before != null) {
                selected.remove(before.key());
                published.remove(before.key());
            }
            return;
        }
        if (before != null
                && before.spec().equals(after.spec())
                && before.labels().equals(after.labels())) {
            return;
        }
        Key<Unstructured> key = after.key();
        Published state = published.computeIfAbsent(key, unseen -> adopt(after));
        state.selector = after.selector();
        state.labels = Endpoints.sliceLabels(after);
        state.portsOf = null;
        state.changed.addAll(state.set.pods());
        state.set.slices().forEach(slice -> slice.unwritten = true);
        queue.add(key);
        selected.put(key, state.selector, (old, pod) -> {
            Pod listed =
                    pod != null && Endpoints.isListed(pod) ? pod : old != null && Endpoints.isListed(old) ? old : null;
            if (listed != null) {
                state.changed.add(listed.key());
                queue.add(key);
            }
        });
    }

    private Published adopt(Unstructured service) {
        SliceSet set = new SliceSet(capacity);
        for (Unstructured slice : slicesByService.get(service.key())) {
            if (owns(service, slice)) {
                set.adopt(slice);
            }
        }
        return new Published(set);
    }

    private static boolean owns(Unstructured service, Unstructured slice) {
        return slice.meta().owners().stream().anyMatch(owner -> owner.uid().equals(service.uid()));
    }

    /** Undoes what somebody else does to a slice. */
    private void sliceChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (after != null
                && (before == null
                        || !before.labels().equals(after.labels())
                        || !before.meta().owners().equals(after.meta().owners()))) {
            Published named = published.get(Endpoints.serviceOf(after));
            if (named != null) {
                named.set.mayHaveStrays = true;
            }
        }
        Key<Unstructured> service = before == null ? null : Endpoints.serviceOf(before);
        Published state = service == null ? null : published.get(service);
        if (before == null || service == null || state == null) {
            return;
        }
        SliceSet.Slice slice = state.set.storedAs(before.uid());
        Unstructured stored = slice == null ? null : slice.stored;
        if (slice != null
                && stored != null
                && (after == null || after.meta().version() > stored.meta().version())) {
            state.set.store(slice, after);
            slice.unwritten = true;
            queue.add(service);
        }
    }

    private @Nullable Node nodeOf(Pod pod) {
        if (nodes == null) {
            nodes = context.view(Kind.NODE);
            nodes.onChange(this::nodeChanged);
        }
        return nodes.get(Kind.NODE.key(pod.nodeName()));
    }

    /** As upstream, the loss of a node, or a change of its zone, shows only when something else changes the Service. */
    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        String name = Objects.requireNonNull(after != null ? after : before).name();
        outsideDump.remove(name);
        boolean returned = after != null && awaited.remove(name);
        boolean differs = before != null
                && (after == null
                        || !Objects.equals(
                                before.labels().get(Labels.ZONE), after.labels().get(Labels.ZONE)));
        if (!returned && !differs) {
            return;
        }
        for (Pod pod : NodePods.list(context, name)) {
            for (Key<?> service : selected.selecting(pod)) {
                Objects.requireNonNull(published.get(service)).changed.add(pod.key());
                if (returned) {
                    queue.add(Kind.SERVICE.key(service.namespace(), service.name()));
                }
            }
        }
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured service = services.get(key);
        Published state = published.get(key);
        if (service == null || state == null || service.isTerminating()) {
            return;
        }
        if (state.set.mayHaveStrays) {
            // These are left from an earlier Service of the same name.
            List<Unstructured> strays = slicesByService.get(key);
            strays.removeIf(slice -> owns(service, slice));
            strays.forEach(api::delete);
            state.set.mayHaveStrays = !strays.isEmpty();
        }

        for (Key<Pod> podKey : state.changed) {
            Pod pod = context.view(Kind.POD).get(podKey);
            if (pod == null || !Endpoints.isListed(pod) || !state.selector.matches(pod.labels())) {
                state.set.remove(podKey);
                continue;
            }
            Node node = nodeOf(pod);
            if (node == null && !outsideDump.contains(pod.nodeName()) && !Endpoints.publishesUnready(service)) {
                awaited.add(pod.nodeName());
                state.set.remove(podKey);
            } else {

                state.set.put(
                        podKey,
                        Endpoints.of(service, pod, node),
                        state.ports(service, pod.spec().common()));
            }
        }
        state.changed.clear();
        for (SliceSet.Slice slice : state.set.dropEmpty()) {
            if (slice.stored != null) {
                api.delete(slice.stored);
                state.set.store(slice, null);
            }
        }
        for (SliceSet.Slice slice : state.set.slices()) {
            if (slice.unwritten) {
                write(service, state, slice, api);
            }
        }
    }

    private void write(Unstructured service, Published state, SliceSet.Slice slice, ApiClient api) {
        slice.unwritten = false;
        Fields body = slice.body();
        Labels labels = state.labels;
        Unstructured stored = slice.stored;
        if (stored != null && stored.body().equals(body) && stored.labels().equals(labels)) {
            return;
        }
        Call<Unstructured> call;
        if (stored == null) {
            Meta meta = Meta.named(service.namespace(), "")
                    .withGenerateName(service.name() + "-")
                    .withLabels(labels)
                    .withOwners(List.of(Owner.controller(service)));
            call = api.create(Unstructured.of(Kind.ENDPOINT_SLICE, meta, body));
        } else {
            call = api.patch(
                    stored,
                    current -> current.withBody(body).withMeta(current.meta().withLabels(labels)));
        }
        call.then(reply -> {
            if (reply.isOk()) {
                state.set.store(slice, reply.value());
            } else {
                slice.unwritten = true;
            }
        });
    }
}
