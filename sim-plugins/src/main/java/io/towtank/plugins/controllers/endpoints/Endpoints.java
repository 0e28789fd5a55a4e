package io.towtank.plugins.controllers.endpoints;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a Service and its pods are written in an EndpointSlice. */
final class Endpoints {
    static final String SERVICE_LABEL = "kubernetes.io/service-name";
    private static final String MANAGER_LABEL = "endpointslice.kubernetes.io/managed-by";
    private static final String MANAGER = "endpointslice-controller.k8s.io";

    /** Every combination of the conditions, which endpoints share. The index has a bit for each. */
    private static final List<Fields> CONDITIONS = IntStream.range(0, 8)
            .mapToObj(bits ->
                    Fields.of("ready", (bits & 1) != 0, "serving", (bits & 2) != 0, "terminating", (bits & 4) != 0))
            .toList();

    private Endpoints() {}

    /** The Service for which this controller made that slice, if it did. */
    static @Nullable Key<Unstructured> serviceOf(Unstructured slice) {
        String name = slice.labels().get(SERVICE_LABEL);
        return name != null && MANAGER.equals(slice.labels().get(MANAGER_LABEL))
                ? Kind.SERVICE.key(slice.namespace(), name)
                : null;
    }

    static Labels sliceLabels(Unstructured service) {
        boolean headless = service.spec().string("clusterIP", "").equals("None");
        return service.labels()
                .with("service.kubernetes.io/headless", headless ? "" : null)
                .with(SERVICE_LABEL, service.name())
                .with(MANAGER_LABEL, MANAGER);
    }

    /** A terminating pod is still listed, as serving while it is Ready. */
    static boolean isListed(Pod pod) {
        return pod.isBound() && !pod.isFinished() && !addressOf(pod).isEmpty();
    }

    static String addressOf(Pod pod) {
        return pod.status().other().string("podIP", "");
    }

    static boolean publishesUnready(Unstructured service) {
        return service.spec().bool("publishNotReadyAddresses", false);
    }

    static Fields of(Unstructured service, Pod pod, @Nullable Node node) {
        boolean ready = publishesUnready(service) || (pod.isReady() && !pod.isTerminating());
        Fields spec = pod.specFields();
        return Fields.of(
                "addresses", List.of(addressOf(pod)),
                "conditions", CONDITIONS.get((ready ? 1 : 0) + (pod.isReady() ? 2 : 0) + (pod.isTerminating() ? 4 : 0)),
                "hostname", service.name().equals(spec.string("subdomain")) ? spec.string("hostname") : null,
                "targetRef",
                        Fields.of("kind", "Pod", "namespace", pod.namespace(), "name", pod.name(), "uid", pod.uid()),
                "nodeName", pod.nodeName(),
                "zone", node == null ? null : node.labels().get(Labels.ZONE));
    }

    /** The Service's ports as this pod serves them. One whose name no container knows is left out. */
    static List<Fields> ports(Unstructured service, PodSpec pod) {
        List<Fields> ports = new ArrayList<>();
        for (Fields port : service.spec().objects("ports")) {
            String protocol = port.string("protocol", "TCP");
            Object target = port.has("targetPort") ? port.get("targetPort") : port.get("port");
            Object number = target instanceof String name ? named(pod, name, protocol) : target;
            if (number != null) {
                ports.add(Fields.of(
                        "name",
                        port.string("name", ""),
                        "protocol",
                        protocol,
                        "port",
                        number,
                        "appProtocol",
                        port.get("appProtocol")));
            }
        }
        return ports;
    }

    private static @Nullable Long named(PodSpec pod, String name, String protocol) {
        List<Container> containers = new ArrayList<>(pod.containers());
        pod.initContainers().stream()
                .filter(each -> each.role() == Container.Role.SIDECAR)
                .forEach(containers::add);
        for (Container container : containers) {
            for (Fields port : container.fields().objects("ports")) {
                if (name.equals(port.string("name"))
                        && port.string("protocol", "TCP").equals(protocol)) {
                    return port.number("containerPort");
                }
            }
        }
        return null;
    }
}
