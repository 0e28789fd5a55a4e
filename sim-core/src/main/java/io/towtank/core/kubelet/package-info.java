/**
 * The kubelets and the machines under them, and the types by which users describe nodes and containers.
 *
 * <p>{@code Kubelet} admits a pod by {@code Admission} and gives it a {@code PodWorker}. That has a {@code ContainerRun}
 * for each container, which follows its {@code ContainerPlan}, and sends each {@code StatusUpdate} through a {@code
 * StatusWriter}. {@code MachineManager} keeps a {@code Machine} for each node.
 *
 * <p>The cloud uses {@link Kubelets} and {@link NodeBootstrap}, and the metrics server uses {@link StatsProvider}.
 */
@NullMarked
package io.towtank.core.kubelet;

import org.jspecify.annotations.NullMarked;
