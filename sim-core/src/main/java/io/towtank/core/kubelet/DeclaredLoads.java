package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the shared loads of behaviours, and keeps those that follow a curve. */
final class DeclaredLoads implements Loads {
    private final ActorContext world;
    private final KubeletEnvironment shared;
    private final List<SharedLoad> curves = new ArrayList<>();
    private int declarations;

    DeclaredLoads(ActorContext world, KubeletEnvironment shared) {
        this.world = world;
        this.shared = shared;
    }

    @Nullable
    SharedLoad add(Behaviour behaviour, boolean memory) {
        UsageCurve total = behaviour.load(memory);
        UsageCurve each =
                memory ? behaviour.settings().memory() : behaviour.settings().cpu();
        declarations += total != null || each != null ? 1 : 0;
        SharedLoad load = total == null ? null : new SharedLoad(behaviour, total, memory, shared);
        if (load != null && load.steadyUntil(world.now()) != Times.FOREVER) {
            curves.add(load);
        }
        return load;
    }

    @Override
    public boolean vary() {
        return !curves.isEmpty();
    }

    @Override
    public int declarations() {
        return declarations;
    }

    @Override
    public double level() {
        return curves.stream().mapToDouble(load -> load.levelAt(world.now())).sum();
    }

    @Override
    public long nextPoint() {
        return curves.stream()
                .mapToLong(load -> load.linearUntil(world.now()))
                .min()
                .orElse(Times.FOREVER);
    }

    @Override
    public void hold() {
        curves.forEach(load -> load.holdAt(world.now()));
        curves.clear();
        shared.usageChanged();
    }
}
