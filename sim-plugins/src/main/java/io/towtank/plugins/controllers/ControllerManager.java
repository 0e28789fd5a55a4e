package io.towtank.plugins.controllers;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.internal.control.Flags;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Kind;
import io.towtank.plugins.controllers.internal.RateLimit;
import io.towtank.plugins.controllers.internal.daemonset.DaemonSetController;
import io.towtank.plugins.controllers.internal.deployment.DeploymentController;
import io.towtank.plugins.controllers.internal.dump.MissingOwners;
import io.towtank.plugins.controllers.internal.job.CronJobController;
import io.towtank.plugins.controllers.internal.job.JobController;
import io.towtank.plugins.controllers.internal.job.TtlController;
import io.towtank.plugins.controllers.internal.replicaset.ReplicaSetController;
import io.towtank.plugins.controllers.internal.statefulset.StatefulSetController;
import io.towtank.plugins.controllers.internal.workload.Tuning;
import io.towtank.plugins.internal.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts the stock controllers, each as an actor of its own, under its upstream name. */
final class ControllerManager implements Component {
    @Override
    public String name() {
        return "controllers";
    }

    @Override
    public Document prepare(Document object, Setup setup) {
        if (object.kind().equals(Kind.CRON_JOB.name()) && object.apiVersion().equals(Kind.CRON_JOB.apiVersion())) {
            CronJobController.checkSchedule(object.input());
        }
        return object;
    }

    @Override
    public Actor install(Setup setup) {
        ControllerSettings settings =
                Settings.inForce(setup, ControllerSettings.class).orElseGet(ControllerSettings::defaults);
        Flags flags = new Flags(settings.flags());
        if (runs(setup)) {
            MissingOwners.infer(setup.server(), setup.world()::warn);
        }
        RateLimit limit = RateLimit.of(flags);
        Map<String, Actor> controllers = stock(setup, flags, limit);
        ClusterControllers.addTo(controllers, setup, flags, settings.conditionTaints(), limit);
        ControllerChoice.of(flags).applyTo(controllers.keySet(), setup.world()::warn);
        flags.refuseOthers(UpstreamNames.flags(), setup.world()::warn);
        return context -> controllers.forEach(context::spawn);
    }

    /** Flags are read here, once; each actor builds its state when it starts. */
    private static Map<String, Actor> stock(Setup setup, Flags flags, RateLimit limit) {
        Map<String, Actor> controllers = new TreeMap<>();
        controllers.put("deployment-controller", DeploymentController.actor(Tuning.of(flags, limit, "deployment")));
        controllers.put(
                "replicaset-controller",
                ReplicaSetController.actor(Tuning.of(flags, limit, "replicaset"), Kind.REPLICA_SET));
        controllers.put(
                "replicationcontroller-controller",
                ReplicaSetController.actor(Tuning.of(flags, limit, "rc"), Kind.REPLICATION_CONTROLLER));
        controllers.put("statefulset-controller", StatefulSetController.actor(Tuning.of(flags, limit, "statefulset")));
        controllers.put("daemonset-controller", DaemonSetController.actor(Tuning.of(flags, limit, "daemonset")));
        controllers.put(
                "job-controller",
                JobController.actor(
                        Tuning.of(flags, limit, "job"), setup.server().list(Kind.POD)));
        controllers.put("cronjob-controller", CronJobController.actor(Tuning.of(flags, limit, "cron-job")));
        controllers.put(
                "ttl-after-finished-controller", TtlController.actor(Tuning.of(flags, limit, "ttl-after-finished")));
        return controllers;
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new ControllerManager());
        }
    }
}
