package io.towtank.scenarios.server.cluster;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.runtime.Attachments;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.admission.NodePortAllocator;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.server.rest.Storage;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds what clients expect of any cluster, while it is served or has an operator. Use it only inside the gate. */
public final class ClusterBasics {
    private static final String SERVICE = "kubernetes";

    /** The address and the certificate of a server that does not listen. They are fixed, so that a seed replays. */
    private static final URI UNSERVED = URI.create("https://192.0.2.1:6443");

    private static final String UNSERVED_CERTIFICATE = """
            -----BEGIN CERTIFICATE-----
            MIIBgjCCASegAwIBAgIUJ2J26bsee4RUYdy2gFQhsjn/aeEwCgYIKoZIzj0EAwIw
            FTETMBEGA1UEAwwKa3ViZXJuZXRlczAgFw0yNzAxMDIxMDU2MTlaGA8yMTI2MTIw
            OTEwNTYxOVowFTETMBEGA1UEAwwKa3ViZXJuZXRlczBZMBMGByqGSM49AgEGCCqG
            SM49AwEHA0IABJ59rbUokd11YOuhiiCuiYyFmFv/0BRa2JO/sbP9E8rWILqNtPkJ
            oK68W74MPMt4eInFg/VLfWvxZ0OnnQH9L9GjUzBRMB0GA1UdDgQWBBRek2lC/BLk
            YFid+7OQELzOWYEy2jAfBgNVHSMEGDAWgBRek2lC/BLkYFid+7OQELzOWYEy2jAP
            BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQDzy4SVFhsZ5x6tjAbj
            JgNXW39v7L7VyamGOfugwrszcwIhAMhc24zQIFqwrIKwD9PtZvqOBn6Zet2J5XTR
            8A5Ezuxk
            -----END CERTIFICATE-----
            """;

    private final Storage storage;
    private final NodePortAllocator nodePorts = new NodePortAllocator();
    private @Nullable ActorHandle actor;
    private boolean hasOperator;

    private ClusterBasics(Storage storage) {
        this.storage = storage;
    }

    /** A simulation's server and its operators share one. */
    public static ClusterBasics of(Storage storage) {
        return storage.world()
                .service(Attachments.class)
                .computeIfAbsent(ClusterBasics.class, () -> new ClusterBasics(storage));
    }

    public void addForOperator() {
        hasOperator = true;
        if (actor == null) {
            start(UNSERVED, UNSERVED_CERTIFICATE);
        }
    }

    /** The certificate is in PEM. */
    public void addForServer(URI server, String certificate) {
        stop();
        start(server, certificate);
    }

    public void serverClosed() {
        if (!hasOperator) {
            stop();
        }
    }

    /** Without the component {@code controllers}, a real controller manager may do its part. */
    private void start(URI server, String certificate) {
        ApiServer store = storage.store();
        boolean controllers = storage.simulation().components().contains("controllers");
        storage.world().service(Admission.class).add(nodePorts);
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

    private void stop() {
        if (actor != null) {
            actor.stop();
            actor = null;
            storage.world().service(Admission.class).remove(nodePorts);
        }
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
