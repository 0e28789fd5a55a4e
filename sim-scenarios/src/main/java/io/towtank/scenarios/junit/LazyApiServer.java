package io.towtank.scenarios.junit;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.towtank.core.Simulation;
import io.towtank.core.engine.loop.Gate;
import io.towtank.scenarios.server.KubernetesApi;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/** The Kubernetes API of one run, and its client. Neither is started before a parameter asks for it. */
final class LazyApiServer {
    private @Nullable KubernetesApi api;
    private @Nullable KubernetesClient client;
    private Gate.@Nullable Mount mount;

    static boolean offers(Class<?> type) {
        return type == KubernetesApi.class || type == KubernetesClient.class;
    }

    /** Whether the test, or a method that runs before it, asks for the server or its client. */
    static boolean isWantedBy(ExtensionContext context) {
        Stream<Method> before = context.getRequiredTestInstances().getAllInstances().stream()
                .flatMap(
                        test -> AnnotationSupport.findAnnotatedMethods(
                                test.getClass(), BeforeEach.class, HierarchyTraversalMode.TOP_DOWN)
                                .stream());
        return Stream.concat(Stream.of(context.getRequiredTestMethod()), before)
                .flatMap(method -> Stream.of(method.getParameterTypes()))
                .anyMatch(LazyApiServer::offers);
    }

    boolean isStarted() {
        return api != null;
    }

    void claimSpan() {
        if (api != null) {
            api.claimSpan();
        }
    }

    Object resolve(Class<?> type, Simulation simulation) {
        if (api == null) {
            mount = simulation.service(Gate.Mount.class);
            api = KubernetesApi.serve(simulation);
        }
        if (type == KubernetesApi.class) {
            return api;
        }
        if (client == null) {
            client = api.newClient();
        }
        return client;
    }

    <T> T exclusively(Supplier<T> work) {
        return mount == null ? work.get() : mount.pass(work);
    }

    /** Throws what the simulation threw while its clock ran by itself. */
    void close() throws InterruptedException {
        if (client != null) {
            client.close();
        }
        if (api != null) {
            api.close();
            api.await();
        }
    }
}
