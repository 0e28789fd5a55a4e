package io.towtank.plugins.scheduler;

import io.towtank.core.actor.Extension;
import io.towtank.core.scheduler.DefaultProfile;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.plugins.scheduler.coscheduling.Coscheduling;
import io.towtank.plugins.scheduler.coscheduling.PodGroupRules;
import java.util.List;

/** kube-scheduler 1.34's default profile, in its order and with its weights; and the plugins that a profile can add. */
final class StockPlugins implements Extension {
    @Override
    public List<Extension> includes() {
        return List.of(
                defaultProfile(),
                PluginFactory.of(
                        "Coscheduling", Coscheduling.Args.class, (args, handle) -> Coscheduling.create(args, handle)),
                new PodGroupRules());
    }

    private static DefaultProfile defaultProfile() {
        return new DefaultProfile(List.of(
                PluginFactory.of("SchedulingGates", handle -> new SchedulingGates()),
                PluginFactory.of("PrioritySort", handle -> new PrioritySort()),
                PluginFactory.of("NodeUnschedulable", NodeUnschedulable::new),
                PluginFactory.of("NodeName", handle -> new NodeName()),
                PluginFactory.of("TaintToleration", TaintToleration::new).withWeight(3),
                PluginFactory.of("NodeAffinity", NodeAffinityPlugin.Args.class, NodeAffinityPlugin::new)
                        .withWeight(2),
                PluginFactory.of("NodePorts", handle -> new NodePorts()),
                PluginFactory.of("NodeResourcesFit", NodeResourcesFit.Args.class, NodeResourcesFit::new),
                PluginFactory.of("VolumeRestrictions", VolumeRestrictions::new),
                PluginFactory.of("NodeVolumeLimits", NodeVolumeLimits::new),
                PluginFactory.of("VolumeBinding", VolumeBinding.Args.class, VolumeBinding::new),
                PluginFactory.of("VolumeZone", VolumeZone::new),
                PluginFactory.of("PodTopologySpread", PodTopologySpread.Args.class, PodTopologySpread::new)
                        .withWeight(2),
                PluginFactory.of("InterPodAffinity", InterPodAffinity.Args.class, InterPodAffinity::new)
                        .withWeight(2),
                PluginFactory.of(
                        "DynamicResources",
                        DynamicResources.Args.class,
                        (args, handle) -> new DynamicResources(handle)),
                PluginFactory.of("DefaultPreemption", DefaultPreemption.Args.class, DefaultPreemption::new),
                PluginFactory.of(
                        "NodeResourcesBalancedAllocation",
                        NodeResourcesBalancedAllocation.Args.class,
                        NodeResourcesBalancedAllocation::new),
                PluginFactory.of("ImageLocality", ImageLocality::new),
                PluginFactory.of("DefaultBinder", DefaultBinder::new)));
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new StockPlugins());
        }
    }
}
