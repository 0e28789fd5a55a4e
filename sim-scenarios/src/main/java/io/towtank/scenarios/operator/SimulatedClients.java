package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Makes an operator's fabric8 client. */
final class SimulatedClients {
    /**
     * Jackson takes far longer to learn the model than a run takes. So the runs of one class share what it has learnt,
     * but not those of all: another class may map the same kind to another type.
     */
    private static final ClassValue<KubernetesSerialization> SERIALIZATIONS = new ClassValue<>() {
        @Override
        protected KubernetesSerialization computeValue(Class<?> type) {
            return new KubernetesSerialization();
        }
    };

    private SimulatedClients() {}

    static KubernetesClient create(
            RunningProcess process, ApiConnection connection, Class<?> origin, String namespace) {
        Fabric8Timers.install();
        Config config = Config.empty();
        config.setMasterUrl("https://towtank.invalid/");
        config.setNamespace(namespace);
        config.setRequestTimeout(0);
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(SERIALIZATIONS.get(origin.getNestHost()))
                .withHttpClientFactory(new SimulatedHttpClient.Factory(process, connection))
                // Handlers run in the timer that delivers their event.
                .withTaskExecutor(Runnable::run)
                .build();
        Internals.set(client, "closable", new Resyncs(process));
        return client;
    }
}
