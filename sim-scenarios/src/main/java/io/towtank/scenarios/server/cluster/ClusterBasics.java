package io.towtank.scenarios.server.cluster;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.server.rest.Storage;
import java.net.URI;
import java.util.List;

/** Adds what clients expect of any cluster, for as long as it is served. Use it only inside the gate. */
public final class ClusterBasics {
    private static final String SERVICE = "kubernetes";

    private final NodePortAllocator nodePorts = new NodePortAllocator();
    private final Admission admission;
    private final ActorHandle actor;

    /** The certificate is in PEM. Without the component {@code controllers}, a real controller manager may do its part. */
    public ClusterBasics(Storage storage, URI server, String certificate) {
        ApiServer store = storage.store();
        boolean controllers = storage.simulation().components().contains("controllers");
        admission = storage.world().service(Admission.class);
        admission.add(nodePorts);
        actor = storage.world().spawn("kube-apiserver", context -> {
            for (Unstructured service : store.list(Kind.SERVICE)) {
                unlessRefused(context, () -> store.update(NodePortAllocator.allocated(service, null, store)));
            }
            unlessRefused(context, () -> publishOwnService(store, server));
            if (controllers) {
                context.spawn("serviceaccount-controller", NamespaceContent.serviceAccount(store));
                context.spawn("root-ca-certificate-publisher-controller", NamespaceContent.rootCa(store, certificate));
                context.spawn("endpoints-controller", EndpointsController::start);
            }
        });
    }

    public void stop() {
        actor.stop();
        admission.remove(nodePorts);
    }

    /** A scenario's quota or webhook must not keep the server from starting. */
    static void unlessRefused(ActorContext context, Runnable write) {
        try {
            write.run();
        } catch (ApiException refusal) {
            context.warn(context.name() + " was refused: " + refusal.getMessage());
        }
    }

    private static void publishOwnService(ApiServer store, URI server) {
        if (store.get(Kind.SERVICE.key("default", SERVICE)) != null) {
            return;
        }
        Meta meta = Meta.named("default", SERVICE);
        Fields port = Fields.of("name", "https", "port", server.getPort(), "protocol", "TCP");
        Fields spec = Fields.of(
                "clusterIP",
                "10.96.0.1",
                "ports",
                List.of(port.with("port", 443).with("targetPort", server.getPort())));
        store.create(Unstructured.of(
                Kind.SERVICE,
                meta.withLabels(Labels.of("component", "apiserver", "provider", SERVICE)),
                Fields.of("spec", spec)));
        Fields subset = Fields.of("addresses", List.of(Fields.of("ip", server.getHost())), "ports", List.of(port));
        store.create(Unstructured.of(
                EndpointsController.KIND,
                meta.withLabels(Labels.of("endpointslice.kubernetes.io/skip-mirror", "true")),
                Fields.of("subsets", List.of(subset))));
        Fields endpoint = Fields.of("addresses", List.of(server.getHost()), "conditions", Fields.of("ready", true));
        store.create(Unstructured.of(
                Kind.ENDPOINT_SLICE,
                meta.withLabels(Labels.of(EndpointsController.SERVICE_LABEL, SERVICE)),
                Fields.of("addressType", "IPv4", "endpoints", List.of(endpoint), "ports", List.of(port))));
    }
}
