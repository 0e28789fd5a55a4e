package io.towtank.scenarios.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.kubelet.Metrics;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Container;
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
record MetricsApi(Backend backend) {
    static final String API_VERSION = "metrics.k8s.io/v1beta1";

    Fields answer(Call call, Address address) {
        if (!List.of("pods", "nodes").contains(address.plural())
                || !address.subresource().isEmpty()) {
            throw Statuses.noSuchPath();
        } else if (address.watch() || call.flag("watch")) {
            throw Statuses.notAllowed();
        }
        Kind<?> kind = address.plural().equals("pods") ? Kind.POD : Kind.NODE;
        Resource resource = new Resource("v1", kind, List.of(), Fields.EMPTY, Fields.EMPTY);
        Target target = new Target(resource, address.namespace(), address.name(), "");
        Metrics metrics = backend.simulation().service(Metrics.class);
        List<Fields> items = backend.list(kind, Filter.of(call, target)).stream()
                .map(object -> item(object, metrics))
                .filter(Objects::nonNull)
                .toList();
        if (address.name().isEmpty()) {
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
                .with("timestamp", Times.format(backend.now()))
                .with("window", "15s");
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
