package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the plugins of one scheduler, or of one sandbox, share. */
final class PluginHost {
    /** The part that only a running scheduler has. */
    interface Control {
        default <T extends ApiObject> void changed(Kind<T> kind, @Nullable T before, @Nullable T after) {}

        default List<WaitingPod> waitingPods(String plugin) {
            return List.of();
        }

        default void activate(Pod pod) {}
    }

    private final ActorContext context;
    private final ApiClient api;
    private final Cluster cluster = new Cluster();
    private final Set<Kind<?>> watched = new HashSet<>();
    private Control control = new Control() {};
    private boolean controlled;
    private long viewChanges;

    PluginHost(ActorContext context, ApiClient api) {
        this.context = context;
        this.api = api;
    }

    void controlledBy(Control value) {
        control = value;
        controlled = true;
    }

    ActorContext context() {
        return context;
    }

    ApiClient api() {
        return api;
    }

    Cluster cluster() {
        return cluster;
    }

    /** Grows with each change to the cluster, or to a view that a plugin reads. */
    long version() {
        return cluster.version() + viewChanges;
    }

    <T extends ApiObject> View<T> view(Kind<T> kind) {
        View<T> view = context.view(kind);
        if (!watched.contains(kind) && !kind.equals(Kind.POD) && !kind.equals(Kind.NODE)) {
            view.onChange((before, after) -> {
                // What is there at the start is no change.
                if (watched.contains(kind)) {
                    viewChanges++;
                    control.changed(kind, before, after);
                }
            });
            watched.add(kind);
        }
        return view;
    }

    Handle handle(String plugin, EventRecorder events) {
        return new Handle() {
            @Override
            public ActorContext context() {
                return context;
            }

            @Override
            public Cluster cluster() {
                return cluster;
            }

            @Override
            public <T extends ApiObject> View<T> view(Kind<T> kind) {
                return PluginHost.this.view(kind);
            }

            @Override
            public ApiClient api() {
                return api;
            }

            @Override
            public EventRecorder events() {
                return events;
            }

            @Override
            public List<WaitingPod> waitingPods() {
                return control.waitingPods(plugin);
            }

            @Override
            public void activate(Pod pod) {
                control.activate(pod);
            }

            @Override
            public boolean isSandbox() {
                return !controlled;
            }
        };
    }
}
