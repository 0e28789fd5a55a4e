package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.RegisteredController;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.ExecutorServiceManager;
import io.javaoperatorsdk.operator.api.monitoring.AggregatedMetrics;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.dependent.workflow.WorkflowBuilder;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Starts a Java Operator SDK operator, with each of the SDK's threads and timers replaced. */
record SdkOperator(
        Class<?> origin,
        Consumer<ConfigurationServiceOverrider> settings,
        BiConsumer<Operator, OperatorProcess> register)
        implements SdkProgram {

    @Override
    public void start(OperatorProcess started) {
        RunningProcess process = (RunningProcess) started;
        Operator operator = new Operator(configuration(process)) {
            @Override
            public <P extends HasMetadata> RegisteredController<P> register(
                    Reconciler<P> reconciler, ControllerConfiguration<P> configuration) {
                return super.register(reconciler, SdkTimers.withVirtualRateLimit(configuration, process));
            }
        };
        if (operator.getConfigurationService().getLeaderElectionConfiguration().isPresent()) {
            throw process.refuse("uses leader election, which reads the wall clock. Turn it off for this test");
        }
        ExecutorServiceManager executors = operator.getConfigurationService().getExecutorServiceManager();
        Internals.set(executors, "cachingExecutorService", new InlineExecutor(task -> {}));
        Internals.set(executors, "scheduledExecutorService", new VirtualExecutor(process));
        register.accept(operator, process);
        operator.getRegisteredControllers().stream()
                .map(registered -> (Controller<?>) registered)
                .sorted(Comparator.comparing(
                        controller -> controller.getConfiguration().getName()))
                .forEach(controller -> {
                    WallClockUses.report(controller.getReconciler(), process.context());
                    SdkTimers.replace(controller, process);
                    orderEventSources(controller, process);
                });
        try {
            operator.start();
        } catch (OperatorException failure) {
            throw process.refuse(
                    "did not start: " + RunningProcess.rootCause(failure).getMessage(), failure);
        }
    }

    private ConfigurationService configuration(RunningProcess process) {
        ConfigurationService given = ConfigurationService.newOverriddenConfigurationService(
                settings.andThen(overrider -> overrider.withKubernetesClient(process.client())));
        return ConfigurationService.newOverriddenConfigurationService(
                given,
                overrider -> overrider
                        .withKubernetesClient(process.client())
                        .withResourceCloner(given.getResourceCloner())
                        .withMetrics(
                                new AggregatedMetrics(List.of(given.getMetrics(), new FailedReconciliations(process))))
                        .withExecutorService(new VirtualExecutor(process))
                        .withWorkflowExecutorService(new InlineExecutor(SdkOperator::preventWaiting))
                        // The SDK's own handler would end the JVM.
                        .withInformerStoppedHandler((informer, error) -> {
                            if (error != null && informer.hasSynced()) {
                                process.refuse(
                                        "would exit, since its informer of " + informer + " failed: "
                                                + RunningProcess.rootCause(error),
                                        error);
                            }
                        }));
    }

    /**
     * A workflow marks a dependent as running after it has submitted it, and waits until none is marked. Here the
     * dependent has finished by then, so its mark must not count.
     */
    private static void preventWaiting(Runnable task) {
        if (task.getClass().getPackage().equals(WorkflowBuilder.class.getPackage())) {
            Object workflow = Internals.get(task, "workflowExecutor");
            if (!Internals.holds(workflow, "actualExecutions", FinishedDependents.class)) {
                Internals.set(workflow, "actualExecutions", new FinishedDependents());
            }
        }
    }

    private static final class FinishedDependents extends HashMap<Object, Object> {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean isEmpty() {
            return true;
        }
    }

    /** The SDK starts the sources of one type in the hash order of their names, which by default hold an identity hash. */
    private static void orderEventSources(Controller<?> controller, RunningProcess process) {
        Object eventSources = Internals.get(controller.getEventSourceManager(), "eventSources");
        Map<String, Map<String, EventSource<?, ?>>> byType = Internals.get(eventSources, "sources");
        byType.replaceAll((type, sources) -> {
            if (sources.values().stream()
                            .map(SdkOperator::stableName)
                            .distinct()
                            .count()
                    < sources.size()) {
                throw process.refuse("has several event sources of " + type
                        + " without names, which would start in another order in each run. Name them");
            }
            Map<String, EventSource<?, ?>> ordered = new LinkedHashMap<>();
            sources.values().stream()
                    .sorted(Comparator.comparing(SdkOperator::stableName))
                    .forEach(source -> ordered.put(source.name(), source));
            return ordered;
        });
    }

    private static String stableName(EventSource<?, ?> source) {
        return source.name().replace("@" + Integer.toHexString(source.hashCode()), "");
    }
}
