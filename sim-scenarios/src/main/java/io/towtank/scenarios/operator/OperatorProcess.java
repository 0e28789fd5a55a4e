package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.util.concurrent.ScheduledExecutorService;

/** What an operator gets in place of a cluster, the wall clock and threads. All of it ends when the operator restarts. */
public sealed interface OperatorProcess permits RunningProcess {
    /** A client in its ServiceAccount's namespace, or else in {@code default}. Its calls act at once, and its watches lag. */
    KubernetesClient client();

    /** The virtual clock, in UTC. */
    Clock clock();

    /** Runs tasks in virtual time, one at a time. What a task given to {@code execute} throws ends the run. */
    ScheduledExecutorService executor();
}
