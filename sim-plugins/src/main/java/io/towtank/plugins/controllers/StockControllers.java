package io.towtank.plugins.controllers;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Kind;
import io.towtank.plugins.controllers.daemonset.DaemonSetController;
import io.towtank.plugins.controllers.deployment.DeploymentController;
import io.towtank.plugins.controllers.disruption.DisruptionController;
import io.towtank.plugins.controllers.endpoints.EndpointSliceController;
import io.towtank.plugins.controllers.garbage.GarbageCollector;
import io.towtank.plugins.controllers.garbage.NamespaceController;
import io.towtank.plugins.controllers.garbage.PodCollector;
import io.towtank.plugins.controllers.hpa.HorizontalAutoscalerController;
import io.towtank.plugins.controllers.hpa.HpaSettings;
import io.towtank.plugins.controllers.job.CronJobController;
import io.towtank.plugins.controllers.job.JobController;
import io.towtank.plugins.controllers.job.TtlController;
import io.towtank.plugins.controllers.node.NodeLifecycleController;
import io.towtank.plugins.controllers.node.NodeLifecycleSettings;
import io.towtank.plugins.controllers.node.TaintEvictionController;
import io.towtank.plugins.controllers.node.TaintRule;
import io.towtank.plugins.controllers.quota.ResourceQuotaController;
import io.towtank.plugins.controllers.replicaset.ReplicaSetController;
import io.towtank.plugins.controllers.resourceclaim.ResourceClaimController;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.controllers.statefulset.StatefulSetController;
import io.towtank.plugins.controllers.volume.AttachDetachController;
import io.towtank.plugins.controllers.volume.EphemeralVolumeController;
import io.towtank.plugins.controllers.volume.VolumeBinder;
import io.towtank.plugins.controllers.volume.VolumeProtection;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class StockControllers {
    private StockControllers() {}

    /** Flags are read here, once; each actor builds its state when it starts. */
    static Map<String, Actor> all(Setup setup, Flags flags, List<TaintRule> rules) {
        RateLimit limit = RateLimit.of(flags);
        Map<String, Actor> controllers = new TreeMap<>();
        addForWorkloads(controllers, setup, flags, limit);
        addForCluster(controllers, setup, flags, rules, limit);
        return controllers;
    }

    private static void addForWorkloads(Map<String, Actor> controllers, Setup setup, Flags flags, RateLimit limit) {
        controllers.put(
                "deployment-controller", DeploymentController.actor(SyncOptions.of(flags, limit, "deployment")));
        controllers.put(
                "replicaset-controller",
                ReplicaSetController.actor(SyncOptions.of(flags, limit, "replicaset"), Kind.REPLICA_SET));
        controllers.put(
                "replicationcontroller-controller",
                ReplicaSetController.actor(SyncOptions.of(flags, limit, "rc"), Kind.REPLICATION_CONTROLLER));
        controllers.put(
                "statefulset-controller", StatefulSetController.actor(SyncOptions.of(flags, limit, "statefulset")));
        controllers.put("daemonset-controller", DaemonSetController.actor(SyncOptions.of(flags, limit, "daemonset")));
        controllers.put(
                "job-controller",
                JobController.actor(
                        SyncOptions.of(flags, limit, "job"), setup.server().list(Kind.POD)));
        controllers.put("cronjob-controller", CronJobController.actor(SyncOptions.of(flags, limit, "cron-job")));
        controllers.put(
                "ttl-after-finished-controller",
                TtlController.actor(SyncOptions.of(flags, limit, "ttl-after-finished")));
    }

    private static void addForCluster(
            Map<String, Actor> controllers, Setup setup, Flags flags, List<TaintRule> rules, RateLimit limit) {
        ApiServer server = setup.server();
        NodeLifecycleSettings nodes = NodeLifecycleSettings.of(flags, setup.world());
        controllers.put("node-lifecycle-controller", NodeLifecycleController.actor(nodes, rules, limit));
        controllers.put("taint-eviction-controller", TaintEvictionController.actor(limit));
        if (flags.bool("enable-garbage-collector", true, "Whether the dependents of a deleted owner are deleted.")) {
            controllers.put("garbage-collector-controller", GarbageCollector.actor(setup, limit));
        }
        controllers.put("pod-garbage-collector-controller", PodCollector.actor(setup, flags, limit));
        controllers.put("namespace-controller", NamespaceController.actor(limit));
        controllers.put("disruption-controller", DisruptionController.actor(server, limit));
        controllers.put("resourcequota-controller", ResourceQuotaController.actor(server::kinds, limit));
        controllers.put("endpointslice-controller", EndpointSliceController.actor(server, flags, limit));
        controllers.put(
                "horizontal-pod-autoscaler-controller",
                HorizontalAutoscalerController.actor(HpaSettings.of(flags), limit));
        controllers.put("persistentvolume-binder-controller", VolumeBinder.actor(server, limit));
        controllers.put("persistentvolume-protection-controller", VolumeProtection.ofVolumes(limit));
        controllers.put("persistentvolumeclaim-protection-controller", VolumeProtection.ofClaims(limit));
        controllers.put("persistentvolume-attach-detach-controller", AttachDetachController.actor(setup, flags, limit));
        controllers.put("resourceclaim-controller", ResourceClaimController.actor(setup, limit));
        controllers.put("ephemeral-volume-controller", EphemeralVolumeController.actor(setup, limit));
    }
}
