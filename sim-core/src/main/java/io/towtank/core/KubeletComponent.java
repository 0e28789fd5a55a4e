package io.towtank.core;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.cloud.CloudProvider;
import io.towtank.core.cloud.DeviceDrivers;
import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Interruptions;
import io.towtank.core.dump.ObservedUsage;
import io.towtank.core.kubelet.Annotations;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.ControllerAttachDetach;
import io.towtank.core.kubelet.Heartbeats;
import io.towtank.core.kubelet.KubeletConfig;
import io.towtank.core.kubelet.Loads;
import io.towtank.core.kubelet.MachineManager;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.metrics.MetricsServer;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Resources;
import io.towtank.core.signal.Signal;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The component {@code kubelet}, which runs one kubelet for each node. Whether or not it runs, it makes the nodes of each
 * {@link NodeGroup}, and provides {@link Machines}, {@link Heartbeats}, {@link Metrics} and {@link Cloud}.
 */
final class KubeletComponent implements Component {
    private static final String CONFIGURATION = "KubeletConfiguration";

    @Override
    public String name() {
        return "kubelet";
    }

    @Override
    public List<String> configurationKinds() {
        return List.of(CONFIGURATION);
    }

    @Override
    public List<Section> sections() {
        return List.of(NodeGroup.SECTION, InstanceType.SECTION, Interruptions.SECTION, Behaviour.SECTION);
    }

    /** Checks the {@code towtank/} annotations, and works out the allocatable of a node that lacks it. */
    @Override
    public Document prepare(Document object, Setup setup) {
        if (object.kind().equals("Pod")) {
            Annotations.checkPod(object.input());
            return object;
        }
        Annotations.checkOther(object.input(), setup.world());
        if (!object.kind().equals("Node")
                || !object.apiVersion().equals("v1")
                || !object.content().has("status")) {
            return object;
        }
        Input status = object.input().get("status");
        if (status.get("allocatable").has(Resources.PODS) || !(status.has("allocatable") || status.has("capacity"))) {
            return object;
        }
        Object label = object.input().get("metadata").get("labels").fields().get(NodeGroup.LABEL);
        NodeGroup group = setup.extensions(NodeGroup.class).stream()
                .filter(each -> each.name().equals(label))
                .findFirst()
                .orElse(null);
        if (!status.has("allocatable")
                && !runs(setup)
                && setup.configuration(CONFIGURATION).isEmpty()) {
            // With no kubelet to keep anything back, the API server's default holds: all of the capacity.
            return object;
        }
        KubeletConfig config = new KubeletConfig(settings(setup), group);
        Fields completed = status.parsed(() -> config.withResources(status.fields()));
        return object.withContent(object.content().with("status", completed));
    }

    private static Input settings(Setup setup) {
        return setup.configuration(CONFIGURATION)
                .orElse(Document.of(Fields.EMPTY, CONFIGURATION))
                .input();
    }

    @Override
    public boolean isEssential() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        ActorContext world = setup.world();
        List<ActorContext> spawned = new ArrayList<>(1);
        world.spawn("cloud", spawned::add);
        ActorContext cloudContext = spawned.get(0);
        MachineManager machines =
                new MachineManager(setup, settings(setup), cloudContext.random().nextLong());
        machines.planUsage(
                ObservedUsage.with(
                        setup.extensions(Behaviour.class), setup.server(), world.service(Kinds.class), world),
                setup.journal());

        CloudProvider cloud = new CloudProvider(setup, cloudContext, machines);

        DeviceDrivers drivers = new DeviceDrivers(setup.server(), world.service(Cloud.class));

        machines.watchReferences(setup);
        world.view(Kind.NODE).onChange((before, after) -> {
            cloud.nodeChanged(before, after);
            drivers.nodeChanged(before, after);
            machines.sync(Objects.requireNonNull(after != null ? after : before).name());
        });

        setup.provide(DeviceDrivers.class, drivers);
        setup.provide(Machines.class, machines);
        setup.provide(Heartbeats.class, machines);
        setup.provide(ControllerAttachDetach.class, machines.volumes());
        Signals signals = new Signals(world, setup.extensions(Signal.class));
        setup.provide(Signals.class, signals);
        setup.provide(Loads.class, signals.plus(machines.loads()));
        world.spawn(
                "metrics-server",
                context -> setup.provide(Metrics.class, MetricsServer.start(context, machines.stats())));

        return machines::runKubelets;
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new KubeletComponent());
        }
    }
}
