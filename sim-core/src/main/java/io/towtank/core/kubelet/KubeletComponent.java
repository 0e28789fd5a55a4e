package io.towtank.core.kubelet;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Loads;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
        return List.of(NodeGroup.SECTION, Behaviour.SECTION);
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
        Input settings = settings(setup);
        ConfigFields.check(settings, world);
        KubeletConfig config = new KubeletConfig(settings, null);
        Map<String, NodePool> pools = new LinkedHashMap<>();

        KubeletEnvironment shared = new KubeletEnvironment(world, setup.server());
        List<Behaviour> behaviours = setup.extensions(Behaviour.class);
        ObservedUsage.behaviours(setup.server(), behaviours, world).forEach(shared.plans::add);
        behaviours.forEach(shared.plans::add);
        shared.behavioursChanged();
        List<ActorContext> cloud = new ArrayList<>(1);
        world.spawn("cloud", cloud::add);
        MachineManager machines = new MachineManager(
                shared,
                node -> {
                    NodePool pool = pools.get(NodeGroup.nameOf(node));
                    return pool == null ? config : pool.config;
                },
                cloud.get(0).random().nextLong());
        machines.followAutoscalers(setup.journal());
        CloudProvider provider =
                new CloudProvider(shared, machines, cloud.get(0), pools, settings, setup.isListed("controllers"));
        List<Node> given = setup.server().list(Kind.NODE);
        List<NodeGroup> groups = NodeGroupDiscovery.with(setup.extensions(NodeGroup.class), given, world);
        NodeGroup.checkTotal(groups, given.size());
        groups.forEach(provider::add);
        LateReferences.watch(
                setup, config.requiresConfig || pools.values().stream().anyMatch(pool -> pool.config.requiresConfig));
        world.view(Kind.NODE).onChange((before, after) -> {
            provider.nodeChanged(before, after);
            Node node = after != null ? after : before;
            if (node != null) {
                machines.find(node.name());
            }
        });

        setup.provide(Machines.class, machines);
        setup.provide(Heartbeats.class, machines);
        setup.provide(Metrics.class, new MetricsServer(shared, machines));
        setup.provide(Cloud.class, provider);
        setup.provide(MachineSupply.class, provider);
        setup.provide(Loads.class, shared.loads);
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
