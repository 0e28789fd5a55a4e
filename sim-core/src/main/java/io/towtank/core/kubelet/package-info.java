/**
 * The kubelets, the machines under them, and the cloud that the machines come from.
 *
 * <p>A {@link io.towtank.core.kubelet.NodeGroup} makes nodes, and a {@link io.towtank.core.kubelet.Behaviour} says what
 * containers do. The rest are services, which {@code Simulation.service} and {@code ActorContext.service} give: {@link
 * io.towtank.core.kubelet.Machines} for faults and static pods, {@link io.towtank.core.kubelet.Cloud} for more nodes or
 * fewer, {@link io.towtank.core.kubelet.Metrics} for usage, and {@link io.towtank.core.kubelet.Heartbeats} for leases.
 *
 * <p>To read the code, begin at {@code Kubelet}, which admits a pod by {@code Admission} and gives it a {@code
 * PodWorker}. That has a {@code ContainerRun} for each container, which follows its {@code ContainerPlan}, and it sends
 * each {@code StatusUpdate} through a {@code StatusWriter}. {@code StaticPods}, {@code CriticalPodPreemption} and
 * {@code EvictionManager} are upstream's parts of those names. Below the kubelets, the {@code MachineManager} keeps a {@code
 * Machine} for each node, and the {@code CloudProvider} a {@code NodePool} for each group. {@code KubeletComponent}
 * puts all together.
 */
@NullMarked
package io.towtank.core.kubelet;

import org.jspecify.annotations.NullMarked;
