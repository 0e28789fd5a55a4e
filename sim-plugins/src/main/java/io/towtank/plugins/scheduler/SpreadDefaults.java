package io.towtank.plugins.scheduler;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spread constraints of a pod that has none: the profile's, on the joint selector of its Services and its owner. */
final class SpreadDefaults {
    private static final List<Kind<Unstructured>> OWNERS =
            List.of(Kind.REPLICA_SET, Kind.STATEFUL_SET, Kind.REPLICATION_CONTROLLER);

    private final Handle handle;
    private @Nullable NamespacedIndex<Service> services;

    private record Service(String name, Selector selector) {}

    SpreadDefaults(Handle handle) {
        this.handle = handle;
    }

    /** The built-in ones, which only score. */
    static List<SpreadConstraint> system() {
        return List.of(soft(Labels.HOSTNAME, 3), soft(Labels.ZONE, 5));
    }

    private static SpreadConstraint soft(String key, int maxSkew) {
        return new SpreadConstraint(maxSkew, key, false, Selector.NOTHING, 1, true, false, Fields.EMPTY);
    }

    /** Selects everything when the pod has neither a Service nor such an owner, and so gets no constraints. */
    Selector selectorOf(Pod pod) {
        Selector joint = Selector.EVERYTHING;
        for (Service service : services().matching(pod)) {
            joint = both(joint, service.selector());
        }
        Owner controller = pod.meta().controller();
        for (int i = 0; controller != null && i < OWNERS.size(); i++) {
            Kind<Unstructured> kind = OWNERS.get(i);
            Unstructured owner =
                    controller.is(kind) ? handle.view(kind).get(kind.key(pod.namespace(), controller.name())) : null;
            if (owner != null && !owner.selector().isNothing()) {
                joint = both(joint, owner.selector());
            }
        }
        return joint;
    }

    private static Selector both(Selector first, Selector second) {
        return first.isEverything() ? second : first.and(second);
    }

    private NamespacedIndex<Service> services() {
        if (services == null) {
            NamespacedIndex<Service> index = new NamespacedIndex<>();
            handle.view(Kind.SERVICE).onChange((before, after) -> {
                if (before != null) {
                    index.remove(before.namespace(), new Service(before.name(), before.selector()));
                }
                if (after != null) {
                    index.put(after.namespace(), after.selector(), new Service(after.name(), after.selector()));
                }
            });
            services = index;
        }
        return services;
    }
}
