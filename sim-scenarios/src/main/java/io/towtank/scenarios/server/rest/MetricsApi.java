package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Container;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The metrics server's API, which {@code kubectl top} reads. */
record MetricsApi(Storage storage) {
    static final String API_VERSION = "metrics.k8s.io/v1beta1";

    Fields handle(ApiRequest request, RequestPath path) {
        if (!List.of("pods", "nodes").contains(path.plural())
                || !path.subresource().isEmpty()) {
            throw Statuses.pathNotFound();
        } else if (path.watch() || request.flag("watch")) {
            throw Statuses.methodNotAllowed();
        }
        Kind<?> kind = path.plural().equals("pods") ? Kind.POD : Kind.NODE;
        Resource resource = new Resource("v1", storage.kinds().of(kind));
        RequestScope target = new RequestScope(resource, path.namespace(), path.name(), "");
        Metrics metrics = storage.simulation().service(Metrics.class);
        List<Fields> items = storage.list(kind, Filter.of(request, target)).stream()
                .map(object -> item(object, metrics))
                .filter(Objects::nonNull)
                .toList();
        if (path.name().isEmpty()) {
            return Fields.of(
                    "apiVersion",
                    API_VERSION,
                    "kind",
                    kind.name() + "MetricsList",
                    "metadata",
                    Fields.EMPTY,
                    "items",
                    items);
        }
        return items.stream().findFirst().orElseThrow(() -> ApiException.notFound(target.key()));
    }

    private @Nullable Fields item(ApiObject object, Metrics metrics) {
        Fields metadata = Fields.of("name", object.name())
                .withUnlessZero("namespace", object.namespace())
                .withUnlessZero("labels", object.labels().toFields());
        Fields item = Fields.of(
                        "apiVersion", API_VERSION, "kind", object.kind().name() + "Metrics", "metadata", metadata)
                .with("timestamp", Times.format(metrics.sampleTime()))
                .with("window", Durations.format(metrics.window()));
        if (object instanceof Node node) {
            Usage usage = metrics.usageOf(node);
            return usage == null ? null : item.with("usage", amounts(usage));
        }
        Pod pod = (Pod) object;
        List<Fields> containers = new ArrayList<>();
        for (Container container : pod.spec().allContainers()) {
            Usage usage = metrics.usageOf(pod, container.name());
            if (usage != null) {
                containers.add(Fields.of("name", container.name(), "usage", amounts(usage)));
            }
        }
        return containers.isEmpty() ? null : item.with("containers", containers);
    }

    private static Fields amounts(Usage usage) {
        return Fields.of("cpu", usage.cpu() + "m", "memory", usage.memory() / 1024 + "Ki");
    }
}
