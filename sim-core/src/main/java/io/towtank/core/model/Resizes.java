package io.towtank.core.model;

import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The three sizes of a pod that is resized in place: what its spec asks for, what the kubelet has allocated, and what
 * its containers run with. Each method gives the pod with that size in its spec.
 */
public final class Resizes {
    public static final String PENDING = "PodResizePending";
    public static final String IN_PROGRESS = "PodResizeInProgress";
    public static final String INFEASIBLE = "Infeasible";
    public static final List<String> RESIZABLE = List.of(Resources.CPU, Resources.MEMORY);

    private static final String RESOURCES = "resources";
    private static final String ALLOCATED = "allocatedResources";
    private static final String REQUESTS = "requests";
    private static final String LIMITS = "limits";

    private Resizes() {}

    public static Pod applied(Pod pod) {
        return byStatus(pod, Resizes::applied);
    }

    public static Pod allocated(Pod pod) {
        return byStatus(pod, (spec, status) -> allocated(applied(spec, status), status));
    }

    /** What the scheduler and quotas count: the largest of the three, but not a spec that is infeasible. */
    public static Pod counted(Pod pod) {
        return byStatus(pod, (spec, status) -> {
            Condition pending = pod.status().conditions().get(PENDING);
            Fields applied = applied(spec, status);
            Fields held = larger(applied, allocated(applied, status));
            return pending != null && pending.reason().equals(INFEASIBLE) ? held : larger(spec, held);
        });
    }

    /** The pod with the CPU and memory that each container has in the other spec. */
    public static Pod sized(Pod pod, PodSpec other) {
        return withResources(
                pod, (container, index) -> resourcesOf(other.allContainers().get(index)));
    }

    /** The pod with other resources for each container, which is given with its index among all of them. */
    public static Pod withResources(Pod pod, BiFunction<Container, Integer, Fields> resources) {
        List<Container> all = pod.spec().allContainers();
        Fields[] changed = new Fields[all.size()];
        boolean same = true;
        for (int i = 0; i < changed.length; i++) {
            Fields next = resources.apply(all.get(i), i);
            same &= next.equals(resourcesOf(all.get(i)));
            changed[i] = all.get(i).fields().with(RESOURCES, next);
        }
        int init = pod.spec().initContainers().size();
        return same
                ? pod
                : pod.withSpec(pod.specFields()
                        .withUnlessZero("initContainers", List.of(changed).subList(0, init))
                        .with("containers", List.of(changed).subList(init, changed.length)));
    }

    /** The pod with statuses that tell what its containers have been allocated, and what they run with. */
    public static Pod reporting(Pod pod, PodSpec allocated, PodSpec applied) {
        return pod.withStatus(pod.status()
                .withContainers(
                        reporting(pod.status().initContainers(), allocated, applied),
                        reporting(pod.status().containers(), allocated, applied)));
    }

    /** Until its first resize, a simulated pod's status leaves out the resources, which are those of its spec. */
    public static boolean areReported(Pod pod) {
        List<ContainerStatus> statuses = pod.status().containers();
        return !statuses.isEmpty()
                && (statuses.get(0).other().has(RESOURCES)
                        || statuses.get(0).other().has(ALLOCATED));
    }

    public static boolean haveSameSize(Container one, Container other) {
        return one.requests().equals(other.requests()) && one.limits().equals(other.limits());
    }

    public static boolean haveSameSize(PodSpec one, PodSpec other) {
        for (int i = 0; i < one.allContainers().size(); i++) {
            if (!haveSameSize(one.allContainers().get(i), other.allContainers().get(i))) {
                return false;
            }
        }
        return true;
    }

    public static Fields resourcesOf(Container container) {
        return container.fields().object(RESOURCES);
    }

    private static List<ContainerStatus> reporting(List<ContainerStatus> statuses, PodSpec allocated, PodSpec applied) {
        return statuses.stream()
                .map(status -> {
                    Fields other = status.other();
                    for (int i = 0; i < applied.allContainers().size(); i++) {
                        if (applied.allContainers().get(i).name().equals(status.name())) {
                            other = other.with(
                                            RESOURCES,
                                            resourcesOf(applied.allContainers().get(i)))
                                    .withUnlessZero(
                                            ALLOCATED,
                                            resourcesOf(allocated
                                                            .allContainers()
                                                            .get(i))
                                                    .object(REQUESTS));
                        }
                    }
                    return new ContainerStatus(
                            status.name(),
                            status.image(),
                            status.state(),
                            status.lastState(),
                            status.ready(),
                            status.restartCount(),
                            other);
                })
                .toList();
    }

    private static Pod byStatus(Pod pod, BiFunction<Fields, ContainerStatus, Fields> resources) {
        if (!areReported(pod)) {
            return pod;
        }
        return withResources(pod, (container, index) -> {
            ContainerStatus status = statusOf(container, pod.status());
            return status == null ? resourcesOf(container) : resources.apply(resourcesOf(container), status);
        });
    }

    private static @Nullable ContainerStatus statusOf(Container container, PodStatus status) {
        if (container.role() != Container.Role.INIT) {
            for (ContainerStatus each :
                    container.role() == Container.Role.MAIN ? status.containers() : status.initContainers()) {
                if (each.name().equals(container.name())) {
                    return each;
                }
            }
        }
        return null;
    }

    /** Of a container that does not run, an empty {@code resources} says nothing. */
    private static Fields applied(Fields spec, ContainerStatus status) {
        Fields shown = status.other().object(RESOURCES);
        if (shown.isEmpty() && !(status.other().has(RESOURCES) && status.state() instanceof ContainerState.Running)) {
            return spec;
        }
        return replace(replace(spec, REQUESTS, shown.object(REQUESTS), false), LIMITS, shown.object(LIMITS), false);
    }

    private static Fields allocated(Fields resources, ContainerStatus status) {
        return status.other().has(ALLOCATED)
                ? replace(resources, REQUESTS, status.other().object(ALLOCATED), false)
                : resources;
    }

    private static Fields larger(Fields one, Fields other) {
        return replace(replace(one, REQUESTS, other.object(REQUESTS), true), LIMITS, other.object(LIMITS), true);
    }

    /** Takes the amounts of CPU and memory that differ, or only those that are larger. */
    private static Fields replace(Fields resources, String side, Fields amounts, boolean onlyLarger) {
        Resources old = resources.object(side, Resources::of);
        Resources next = Resources.of(amounts);
        Fields result = resources;
        for (String name : RESIZABLE) {
            if (onlyLarger ? next.get(name) > old.get(name) : next.get(name) != old.get(name)) {
                result = result.withUnlessZero(side, result.object(side).with(name, amounts.get(name)));
            }
        }
        return result;
    }
}
