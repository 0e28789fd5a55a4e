package io.towtank.plugins.descheduler;

import io.towtank.core.model.Container;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.function.Predicate;

public final class RemoveRetiredImages implements DescheduleStrategy<RemoveRetiredImages.Args> {
    public record Args(List<String> images) {}

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        Predicate<Container> retired = container -> args.images().contains(container.image());
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(node, p -> p.spec().containers().stream().anyMatch(retired))) {
                pass.evict(pod, () -> "it runs a retired image").toRenew();
            }
        }
    }
}
