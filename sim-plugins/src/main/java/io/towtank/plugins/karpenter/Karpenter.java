package io.towtank.plugins.karpenter;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Kind;
import io.towtank.plugins.controllers.shared.LazyController;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Karpenter, as the component {@code karpenter}. Until there is a NodePool, it only watches for one. */
final class Karpenter implements Component {
    @Override
    public String name() {
        return "karpenter";
    }

    @Override
    public List<Section> sections() {
        return List.of(KarpenterSettings.SECTION);
    }

    @Override
    public List<Kind<?>> kinds() {
        return List.of(KarpenterApi.NODE_POOL, KarpenterApi.NODE_CLAIM);
    }

    @Override
    public boolean movesPods() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        Optional<Options> given =
                Settings.inForce(setup, KarpenterSettings.class).map(Options::new);
        given.ifPresent(options -> options.review(setup.world()));
        ApiServer server = setup.server();
        if (runs(setup) && !server.list(KarpenterApi.NODE_POOL).isEmpty()) {
            new Takeover(server, setup.world()).run();
        }
        return LazyController.untilFirst(KarpenterApi.NODE_POOL, context -> {
            Options options = given.orElseGet(() -> new Options(KarpenterSettings.of(Map.of())));
            start(new Cluster(context, options, server::kind));
        });
    }

    private static void start(Cluster cluster) {
        Provisioner provisioner = new Provisioner(cluster);
        cluster.watch(List.of(
                provisioner,
                new ClaimLifecycle(cluster),
                new ClaimConditions(cluster),
                new Terminator(cluster),
                new DisruptionLoop(cluster, provisioner)));
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(
                    new Karpenter(),
                    new KarpenterKinds(KarpenterApi.NODE_POOL),
                    new KarpenterKinds(KarpenterApi.NODE_CLAIM));
        }
    }
}
