package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.runtime.Listeners;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.server.TimeZero;
import io.towtank.core.api.server.Unstored;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Stockout;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the machines of the node groups, and keeps count of them. */
final class InstanceGroups implements Cloud {
    final Listeners<String> recoveries = new Listeners<>();

    private final VirtualMachines machines;
    private final ApiServer server;
    private final ActorContext context;
    private final Stockouts stockouts;
    private final Consumer<String> requireZone;
    private final Map<String, InstanceGroup> pools = new LinkedHashMap<>();

    InstanceGroups(VirtualMachines machines, Consumer<String> requireZone) {
        this.machines = machines;
        this.server = machines.server;
        this.context = machines.context;
        this.stockouts = machines.stockouts;
        this.requireZone = requireZone;
    }

    /** Makes the group's first nodes, with their static pods running. */
    @Override
    public void add(NodeGroup declared) {
        List<Node> given = server.list(Kind.NODE);
        // Beside nodes that list no disk, a group with one would not be similar to theirs.
        NodeGroup group = given.stream()
                        .allMatch(node -> node.status().object("allocatable").has(Resources.EPHEMERAL_STORAGE))
                ? declared.withDisk()
                : declared;
        InstanceGroup pool = new InstanceGroup(group, machines.kubelets.bootstrap(group));
        if (pools.putIfAbsent(group.name(), pool) != null) {
            throw group.input().get("name").error("there is a node group named " + group.name() + " already");
        }
        long created = TimeZero.nodeCreationTime(context.startTime(), context.now());

        try {
            // Even an empty group must fail now, and not in the middle of the run.
            Unstored.created(template(group.name()));
            pool.bootstrap.activate();
            for (int i = 0; i < group.size(); i++) {
                Meta meta = machines.nextMeta(pool, pool.nextZone()).withIdentity("", created);
                Node node = server.create(pool.bootstrap.registration(meta, created));
                machines.adopt(pool, node, pool.priceOf(node));
                pool.bootstrap.createMirrorPods(node);
            }
            for (Node node : given) {
                if (pool.equals(poolOf(node))) {
                    pool.bootstrap.createMirrorPods(node);
                    machines.adopt(pool, node, pool.priceOf(node));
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
    void nodeChanged(@Nullable Node before, @Nullable Node after) {
        InstanceGroup old = before == null ? null : poolOf(before);
        InstanceGroup pool = after == null ? null : poolOf(after);
        VirtualMachine vm = before == null || old == null ? null : old.vms.get(before.name());
        if (vm != null && !vm.pool.equals(pool)) {
            machines.forget(vm);
        }
        if (after != null && pool != null && !pool.equals(old) && server.get(after.key()) != null) {
            machines.adopt(pool, after, pool.priceOf(after));
        }
    }

    @Override
    public Answer request(String group, String only, int count) {
        InstanceGroup pool = require(group);
        if (count < 0) {
            throw new IllegalArgumentException("cannot request " + count + " nodes");
        }
        if (count > pool.group.maxSize() - pool.vms.size()) {
            return Answer.ABOVE_MAX_SIZE;
        }
        List<String> open = pool.zones(only).stream()
                .filter(zone -> !stockouts.refuses(group, pool.template(zone), context.now()))
                .toList();
        if (open.isEmpty()) {
            return Answer.OUT_OF_STOCK;
        }
        for (int i = 0; i < count; i++) {
            String zone = only.isEmpty() ? pool.nextZone() : only;
            while (!open.contains(zone)) {
                zone = pool.nextZone();
            }
            launch(pool, zone);
        }
        return Answer.ACCEPTED;
    }

    private void launch(InstanceGroup pool, String zone) {
        VirtualMachine vm = machines.addTo(pool, zone);
        boolean lost = stockouts.loses(pool.name, vm.node, context.now());
        // Each machine's note becomes the cause of its own timers only.
        context.because(context.cause(), () -> {
            context.note(
                    vm.node.key(),
                    () -> "requested of the node group " + pool.name + (lost ? ", which is out of stock" : ""));
            if (!lost) {
                machines.start(vm, pool.bootstrap, pool.group.provisioning());
            }
        });
    }

    @Override
    public boolean refusesForGood(String group, String only) {
        InstanceGroup pool = require(group);
        return pool.zones(only).stream().allMatch(zone -> stockouts.refusesForGood(group, pool.template(zone)));
    }

    @Override
    public void onRecovery(ActorContext listener, Runnable action) {
        recoveries.add(listener, zone -> action.run());
    }

    @Override
    public void delete(String node) {
        machines.terminate(node);
    }

    @Override
    public void add(Stockout stockout) {
        if (!stockout.nodeGroup().isEmpty()) {
            require(stockout.nodeGroup());
        }
        if (!stockout.zone().isEmpty()) {
            requireZone.accept(stockout.zone());
        }
        stockouts.begin(stockout, context.now());
    }

    Collection<InstanceGroup> pools() {
        return pools.values();
    }

    @Override
    public List<NodeGroup> groups() {
        return pools.values().stream().map(pool -> pool.group).toList();
    }

    @Override
    public Node template(String group, String zone) {
        InstanceGroup pool = require(group);
        return pool.template(pool.zones(zone).get(0));
    }

    @Override
    public List<Pod> staticPods(String group) {
        return require(group).bootstrap.mirrorPods(template(group));
    }

    @Override
    public int targetSize(String group, String zone) {
        return zone.isEmpty() ? require(group).vms.size() : require(group).sizeIn(zone);
    }

    @Override
    public List<Instance> instances(String group) {
        return require(group).vms.values().stream()
                .map(vm -> new Instance(vm.name, vm.zone(), vm.requestedAt, vm.registered))
                .toList();
    }

    @Override
    public double nodeHours(String group) {
        return require(group).billUntil(context.now()).hours();
    }

    @Override
    public double cost(String group) {
        return require(group).billUntil(context.now()).cost();
    }

    /** A machine of the fleet is in no group, even if its pool has a group's name. */
    private @Nullable InstanceGroup poolOf(Node node) {
        VirtualMachine vm = machines.get(node.name());
        return vm == null || vm.pool instanceof InstanceGroup ? pools.get(NodeGroup.nameOf(node)) : null;
    }

    InstanceGroup require(String group) {
        InstanceGroup pool = pools.get(group);
        if (pool == null) {
            throw new BadInputException(Words.unknown("node group", group, pools.keySet()));
        }
        return pool;
    }
}
