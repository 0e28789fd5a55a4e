package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ResourceEventHandler;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.JSON;
import io.kubernetes.client.openapi.apis.ApisApi;
import io.kubernetes.client.openapi.apis.CoreApi;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.EventsV1Api;
import io.kubernetes.client.openapi.models.EventsV1Event;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodList;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import io.towtank.core.Workload;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The official Java client refuses an object that lacks a required field. */
@Timeout(120)
class OfficialClientTest {
    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    private ApiClient client;

    @BeforeEach
    void connect() throws IOException {
        client = ClientBuilder.kubeconfig(KubeConfig.loadKubeConfig(new StringReader(rig.api.kubeconfig())))
                .setReadTimeout(Duration.ZERO)
                .build();
    }

    @Test
    void anInformerSeesAPodRunAndGo() throws Exception {
        BlockingQueue<String> seen = new LinkedBlockingQueue<>();
        rig.sim.apply(Workload.deployment("web", 1));
        rig.sim.runUntilSettled();
        SharedInformerFactory informers = new SharedInformerFactory(client);
        informers
                .sharedIndexInformerFor(
                        new GenericKubernetesApi<>(V1Pod.class, V1PodList.class, "", "v1", "pods", client),
                        V1Pod.class,
                        0)
                .addEventHandler(new ResourceEventHandler<V1Pod>() {
                    @Override
                    public void onAdd(V1Pod pod) {
                        seen.add("added " + pod.getStatus().getPhase());
                    }

                    @Override
                    public void onUpdate(V1Pod before, V1Pod after) {}

                    @Override
                    public void onDelete(V1Pod pod, boolean missed) {
                        seen.add("deleted "
                                + pod.getStatus().getContainerStatuses().size() + (missed ? " late" : ""));
                    }
                });
        informers.startAllRegisteredInformers();
        try {
            assertThat(seen.take()).isEqualTo("added Running");
            rig.sim.delete("deployment/web");
            rig.sim.runUntilSettled();
            assertThat(seen.take()).isEqualTo("deleted 1");
        } finally {
            informers.stopAllRegisteredInformers();
        }
    }

    @Test
    void readsDiscoveryEventsAndEveryKind() throws Exception {
        rig.sim.apply(Path.of("src/test/resources/io/towtank/scenarios/server/every-kind.yaml"));
        rig.sim.runFor(Duration.ofSeconds(30));

        assertThat(new CoreApi(client).getAPIVersions().execute().getVersions()).containsExactly("v1");
        assertThat(new ApisApi(client).getAPIVersions().execute().getGroups()).isNotEmpty();
        assertThat(new CoreV1Api(client).getAPIResources().execute().getResources())
                .isNotEmpty();
        assertThat(new EventsV1Api(client).listEventForAllNamespaces().execute().getItems())
                .extracting(EventsV1Event::getReason)
                .contains("Scheduled");
        List<String> read = new ArrayList<>();
        for (Kind<?> kind : Kind.builtIn()) {
            String version = kind.apiVersion().substring(kind.apiVersion().indexOf('/') + 1);
            String path = (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion() + "/" + kind.plural();
            for (Fields item : rig.get(path).is(200).body().objects("items")) {
                String model = (kind.name().equals("Event") ? "CoreV1" : "V" + version.substring(1)) + kind.name();
                Class<?> type = Class.forName(V1Pod.class.getPackageName() + "." + model);
                read.add(((KubernetesObject) JSON.getGson().fromJson(Json.text(item), type)).getKind());
            }
        }
        assertThat(read).contains("Pod", "Node", "DaemonSet", "StatefulSet", "HorizontalPodAutoscaler", "Endpoints");
    }
}
