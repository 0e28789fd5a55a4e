package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.server.TimeZero;
import io.towtank.core.api.server.Unstored;
import io.towtank.core.cloud.InstanceGroup.VirtualMachine;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.Kubelets;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Stockout;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cloud provider: it makes the node groups' machines, and keeps count of them. */
public final class CloudProvider implements Cloud, MachineSupply {
    private static final Taint NOT_READY = Taint.of(Taint.NOT_READY, Taint.Effect.NO_SCHEDULE);

    private final ApiServer server;
    private final Kubelets kubelets;
    private final ActorContext context;
    private final boolean hasControllers;
    private final Map<String, InstanceGroup> pools = new LinkedHashMap<>();
    private final Stockouts stockouts = new Stockouts();

    public CloudProvider(Setup setup, ActorContext context, Kubelets kubelets) {
        this.server = setup.server();
        this.kubelets = kubelets;
        this.context = context;
        this.hasControllers = setup.isListed("controllers");
    }

    /** Makes the group's first nodes, with their static pods running. */
    @Override
    public void add(NodeGroup group) {
        InstanceGroup pool = new InstanceGroup(group, kubelets.bootstrap(group));
        if (pools.putIfAbsent(group.name(), pool) != null) {
            throw group.input().get("name").error("there is a node group named " + group.name() + " already");
        }
        long created = TimeZero.nodeCreationTime(context.startTime(), context.now());

        List<Node> given = server.list(Kind.NODE);
        try {
            // Even an empty group must fail now, and not in the middle of the run.
            Unstored.created(template(group.name()));
            pool.bootstrap.activate();
            for (int i = 0; i < group.size(); i++) {
                VirtualMachine vm = addMachine(pool, pool.nextZone());
                Meta meta = pool.metaOf(vm.name, vm.zone).withIdentity("", created);
                pool.bootstrap.createMirrorPods(server.create(pool.bootstrap.registration(meta, created)));
            }
            for (Node node : given) {
                if (group.name().equals(NodeGroup.nameOf(node))) {
                    pool.bootstrap.createMirrorPods(node);
                    nodeChanged(null, node);
                }
            }
        } catch (ApiException refusal) {
            throw group.input().error(refusal.getMessage());
        } catch (BadInputException problem) {
            pools.remove(group.name());
            throw group.input().error(problem.problem());
        }
    }

    /** Follows the nodes that come and go through the API, or change their group. */
    public void nodeChanged(@Nullable Node before, @Nullable Node after) {
        InstanceGroup old = before == null ? null : poolOf(before);
        InstanceGroup pool = after == null ? null : poolOf(after);
        if (before != null && old != null && !old.equals(pool)) {
            old.remove(before.name(), context.now());
        }
        if (after != null && pool != null && !pool.equals(old) && server.get(after.key()) != null) {
            String zone = Objects.requireNonNullElse(NodeGroup.zoneOf(after), "");
            pool.vms.computeIfAbsent(after.name(), name -> new VirtualMachine(name, zone, context.now())).registered =
                    true;
        }
    }

    private VirtualMachine addMachine(InstanceGroup pool, String zone) {
        String name = pool.nextName();
        while (server.get(Kind.NODE.key(name)) != null) {
            name = pool.nextName();
        }
        VirtualMachine vm = new VirtualMachine(name, zone, context.now());
        pool.vms.put(name, vm);
        return vm;
    }

    @Override
    public Answer request(String group, int count) {
        InstanceGroup pool = require(group);
        if (count < 0) {
            throw new IllegalArgumentException("cannot request " + count + " nodes");
        }
        if (count > pool.group.maxSize() - pool.vms.size()) {
            return Answer.ABOVE_MAX_SIZE;
        }
        long now = context.now();
        if (pool.zones().stream().allMatch(zone -> stockouts.refuses(group, zone, now))) {
            return Answer.OUT_OF_STOCK;
        }
        for (int i = 0; i < count; i++) {
            // Each machine's note becomes the cause of its own timers only.
            context.because(context.cause(), () -> launch(pool));
        }
        return Answer.ACCEPTED;
    }

    private void launch(InstanceGroup pool) {
        String group = pool.group.name();
        long now = context.now();
        String zone = pool.nextZone();
        while (stockouts.refuses(group, zone, now)) {
            zone = pool.nextZone();
        }
        VirtualMachine vm = addMachine(pool, zone);
        boolean lost = stockouts.loses(group, zone, now);
        context.note(
                Kind.NODE.key(vm.name),
                () -> "requested of the node group " + group + (lost ? ", which is out of stock" : ""));
        if (!lost) {
            long time = pool.group.provisioning().draw(context.random());
            long readyAt = now + time;
            vm.timer = context.at(
                    readyAt - Math.min(time, context.draw(Latencies.NODE_READY)), () -> register(pool, vm, readyAt));
        }
    }

    @Override
    public boolean refusesForGood(String group) {
        return require(group).zones().stream().allMatch(zone -> stockouts.refuses(group, zone, Times.FOREVER - 1));
    }

    private void register(InstanceGroup pool, VirtualMachine vm, long readyAt) {
        Node node = pool.bootstrap.registration(pool.metaOf(vm.name, vm.zone), Times.NEVER);
        try {
            context.setCause(server.create(node.withTaint(NOT_READY)).meta().version());
        } catch (ApiException refusal) {
            context.finding("node-refused", "the node " + vm.name + " could not register: " + refusal.getMessage());
            return;
        }
        vm.registered = true;
        vm.timer = context.at(readyAt, pool.bootstrap.boot(vm.name, hasControllers ? null : NOT_READY));
    }

    @Override
    public void delete(String node) {
        pools.values().forEach(pool -> pool.remove(node, context.now()));
        if (server.get(Kind.NODE.key(node)) != null) {
            server.delete(Kind.NODE.key(node), Deletion.DEFAULT);
            kubelets.sync(node);
        }
    }

    @Override
    public void add(Stockout stockout) {
        if (!stockout.nodeGroup().isEmpty()) {
            require(stockout.nodeGroup());
        }
        List<String> zones = pools.values().stream()
                .flatMap(pool -> pool.zones().stream())
                .distinct()
                .toList();
        if (!stockout.zone().isEmpty() && !zones.contains(stockout.zone())) {
            throw new BadInputException(Words.unknown("zone", stockout.zone(), zones));
        }
        stockouts.begin(stockout, context.now());
    }

    @Override
    public void cutOff(Predicate<Node> lost) {
        pools.forEach((group, pool) -> {
            for (String zone : pool.zones()) {
                if (lost.test(pool.template(zone))) {
                    stockouts.begin(Stockout.ofNodeGroup(group).inZone(zone), context.now());
                    pool.abandonRequestsIn(zone);
                }
            }
        });
    }

    @Override
    public List<NodeGroup> groups() {
        return pools.values().stream().map(pool -> pool.group).toList();
    }

    @Override
    public Node template(String group) {
        InstanceGroup pool = require(group);
        return pool.template(pool.zones().get(0));
    }

    @Override
    public List<Pod> staticPods(String group) {
        return require(group).bootstrap.mirrorPods(template(group));
    }

    @Override
    public int targetSize(String group) {
        return require(group).vms.size();
    }

    @Override
    public List<Instance> instances(String group) {
        return require(group).vms.values().stream()
                .map(vm -> new Instance(vm.name, vm.zone, vm.requestedAt, vm.registered))
                .toList();
    }

    @Override
    public double nodeHours(String group) {
        return require(group).hoursUntil(context.now());
    }

    @Override
    public double cost(String group) {
        return nodeHours(group) * require(group).group.price();
    }

    private @Nullable InstanceGroup poolOf(Node node) {
        return pools.get(NodeGroup.nameOf(node));
    }

    private InstanceGroup require(String group) {
        InstanceGroup pool = pools.get(group);
        if (pool == null) {
            throw new BadInputException(Words.unknown("node group", group, pools.keySet()));
        }
        return pool;
    }
}
