package io.towtank.plugins.controllers;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.internal.control.Flags;
import io.towtank.plugins.controllers.internal.RateLimit;
import io.towtank.plugins.controllers.internal.disruption.DisruptionController;
import io.towtank.plugins.controllers.internal.endpoints.EndpointSliceController;
import io.towtank.plugins.controllers.internal.garbage.GarbageCollector;
import io.towtank.plugins.controllers.internal.garbage.NamespaceController;
import io.towtank.plugins.controllers.internal.garbage.PodCollector;
import io.towtank.plugins.controllers.internal.hpa.HorizontalAutoscalerController;
import io.towtank.plugins.controllers.internal.hpa.HpaSettings;
import io.towtank.plugins.controllers.internal.node.NodeLifecycleController;
import io.towtank.plugins.controllers.internal.node.NodeLifecycleSettings;
import io.towtank.plugins.controllers.internal.node.TaintEvictionController;
import io.towtank.plugins.controllers.internal.node.TaintRule;
import io.towtank.plugins.controllers.internal.quota.ResourceQuotaController;
import io.towtank.plugins.controllers.internal.volume.EphemeralVolumeController;
import io.towtank.plugins.controllers.internal.volume.MultiAttachWatch;
import io.towtank.plugins.controllers.internal.volume.VolumeBinder;
import io.towtank.plugins.controllers.internal.volume.VolumeProtection;
import java.util.List;
import java.util.Map;

/** The stock controllers that look after nodes, garbage, budgets, volumes and the like, by their upstream names. */
final class ClusterControllers {
    private ClusterControllers() {}

    static void addTo(
            Map<String, Actor> controllers, Setup setup, Flags flags, List<TaintRule> rules, RateLimit limit) {
        ApiServer server = setup.server();
        NodeLifecycleSettings nodes = NodeLifecycleSettings.of(flags, setup.world()::warn);
        controllers.put("node-lifecycle-controller", NodeLifecycleController.of(nodes, rules, limit));
        controllers.put("taint-eviction-controller", TaintEvictionController.of(limit));
        if (flags.bool("enable-garbage-collector", true)) {
            controllers.put("garbage-collector-controller", GarbageCollector.of(setup, limit));
        }
        controllers.put("pod-garbage-collector-controller", PodCollector.of(setup, flags, limit));
        controllers.put("namespace-controller", NamespaceController.of(limit));
        controllers.put("disruption-controller", DisruptionController.of(server, limit));
        controllers.put("resourcequota-controller", ResourceQuotaController.of(server::kinds, limit));
        controllers.put("endpointslice-controller", EndpointSliceController.of(flags, limit));
        controllers.put(
                "horizontal-pod-autoscaler-controller",
                HorizontalAutoscalerController.of(HpaSettings.of(flags), limit));
        controllers.put("persistentvolume-binder-controller", VolumeBinder.of(server, limit));
        controllers.put("persistentvolume-protection-controller", VolumeProtection.ofVolumes(limit));
        controllers.put("persistentvolumeclaim-protection-controller", VolumeProtection.ofClaims(limit));
        controllers.put("persistentvolume-attach-detach-controller", MultiAttachWatch.actor());
        controllers.put("ephemeral-volume-controller", EphemeralVolumeController.of(setup, limit));
    }
}
