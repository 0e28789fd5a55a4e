package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.store.TimeZero;
import io.towtank.core.api.store.Unstored;
import io.towtank.core.kubelet.NodePool.Member;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cloud provider: it makes the node groups' machines, and keeps count of them. */
final class CloudProvider implements Cloud, MachineSupply {
    private static final Taint NOT_READY = Taint.of(Taint.NOT_READY, Taint.Effect.NO_SCHEDULE);

    private final KubeletEnvironment shared;
    private final MachineManager machines;
    private final ActorContext context;
    private final Map<String, NodePool> pools;
    private final Input kubeletSettings;
    private final boolean hasControllers;
    private final Stockouts stockouts = new Stockouts();
    private int addresses;

    CloudProvider(
            KubeletEnvironment shared,
            MachineManager machines,
            ActorContext context,
            Map<String, NodePool> pools,
            Input kubeletSettings,
            boolean hasControllers) {
        this.shared = shared;
        this.machines = machines;
        this.context = context;
        this.pools = pools;
        this.kubeletSettings = kubeletSettings;
        this.hasControllers = hasControllers;
    }

    /** Makes the group's first nodes, with their static pods running. */
    @Override
    public void add(NodeGroup group) {
        NodePool pool = new NodePool(group, kubeletSettings, context);
        if (pools.putIfAbsent(group.name(), pool) != null) {
            throw group.input().get("name").error("there is a node group named " + group.name() + " already");
        }
        long created = TimeZero.nodeCreationTime(context.startTime(), context.now());
        Fields ready = NodeStatus.readySince(created, context.now()).into(Fields.EMPTY);
        List<Node> given = shared.server.list(Kind.NODE);
        try {
            // Even an empty group must fail now, and not in the middle of the run.
            Unstored.created(template(group.name()));
            for (int i = 0; i < group.size(); i++) {
                Node node = node(pool, enrol(pool, pool.nextZone()), ready);
                mirrorStaticPods(
                        pool, shared.server.create(node.withMeta(node.meta().withIdentity("", created))));
            }
            for (Node node : given) {
                if (group.name().equals(NodeGroup.nameOf(node))) {
                    mirrorStaticPods(pool, node);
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

    private void mirrorStaticPods(NodePool pool, Node node) {
        long now = context.now();
        for (Pod mirror : mirrors(pool, node)) {
            if (shared.server.get(mirror.key()) == null) {
                Pod created = shared.server.create(mirror);
                Fields addresses =
                        StatusWriter.addresses(created, NodeStatus.hostAddresses(node), shared.nextPodAddress());
                shared.server.patch(created, StatusUpdate.running(created.spec(), now, addresses));
            }
        }
    }

    private List<Pod> mirrors(NodePool pool, Node node) {
        return pool.staticPods.stream()
                .map(manifest -> StaticManifest.mirrorOf(manifest.on(node.name(), context.now()), node))
                .toList();
    }

    /** Follows the nodes that come and go through the API, or change their group. */
    void nodeChanged(@Nullable Node before, @Nullable Node after) {
        NodePool old = before == null ? null : poolOf(before);
        NodePool pool = after == null ? null : poolOf(after);
        if (before != null && old != null && !old.equals(pool)) {
            old.remove(before.name(), context.now());
        }
        if (after != null && pool != null && !pool.equals(old) && shared.server.get(after.key()) != null) {
            String zone = Objects.requireNonNullElse(NodeGroup.zoneOf(after), "");
            pool.members.computeIfAbsent(after.name(), name -> new Member(name, zone, context.now())).registered = true;
        }
    }

    private Member enrol(NodePool pool, String zone) {
        String name = pool.nextName();
        while (shared.server.get(Kind.NODE.key(name)) != null) {
            name = pool.nextName();
        }
        Member member = new Member(name, zone, context.now());
        pool.members.put(name, member);
        return member;
    }

    private Node node(NodePool pool, Member member, Fields conditions) {
        List<Fields> reachable = List.of(
                Fields.of("type", "InternalIP", "address", KubeletEnvironment.address(++addresses % (1 << 22) + 3)),
                Fields.of("type", "Hostname", "address", member.name));
        return pool.node(member.name, member.zone, conditions.with("addresses", reachable));
    }

    @Override
    public Answer request(String group, int count) {
        NodePool pool = require(group);
        if (count < 0) {
            throw new IllegalArgumentException("cannot request " + count + " nodes");
        }
        if (count > pool.group.maxSize() - pool.members.size()) {
            return Answer.ABOVE_MAX_SIZE;
        }
        long now = context.now();
        if (pool.zones().stream().allMatch(zone -> stockouts.refuses(group, zone, now))) {
            return Answer.OUT_OF_STOCK;
        }
        long cause = context.cause();
        for (int i = 0; i < count; i++) {
            String zone = pool.nextZone();
            while (stockouts.refuses(group, zone, now)) {
                zone = pool.nextZone();
            }
            Member member = enrol(pool, zone);
            boolean lost = stockouts.loses(group, zone, now);
            context.note(
                    Kind.NODE.key(member.name),
                    () -> "requested of the node group " + group + (lost ? ", which is out of stock" : ""));
            if (!lost) {
                long time = pool.group.provisioning().draw(context.random());
                long readyAt = context.now() + time;
                member.timer = context.at(
                        readyAt - Math.min(time, context.draw(Latencies.NODE_READY)),
                        () -> register(pool, member, readyAt));
            }
            context.setCause(cause);
        }
        return Answer.ACCEPTED;
    }

    @Override
    public boolean refusesForGood(String group) {
        return require(group).zones().stream().allMatch(zone -> stockouts.refusesForGood(group, zone, context.now()));
    }

    private void register(NodePool pool, Member member, long readyAt) {
        Node node = node(pool, member, NodeStatus.fresh(false, context.now()).into(Fields.EMPTY));
        try {
            context.setCause(
                    shared.server.create(node.withTaint(NOT_READY)).meta().version());
        } catch (ApiException refusal) {
            context.finding("node-refused", "the node " + member.name + " could not register: " + refusal.getMessage());
            return;
        }
        member.registered = true;
        Machine machine = machines.find(member.name);
        if (machine != null) {
            pool.staticPods.forEach(manifest -> machines.addStaticPod(machine, manifest));
            member.timer = context.at(readyAt, () -> {
                if (machine.equals(machines.find(member.name))) {
                    machine.becomeReady(hasControllers ? null : NOT_READY);
                }
            });
        }
    }

    @Override
    public void delete(String node) {
        pools.values().forEach(pool -> pool.remove(node, context.now()));
        if (shared.server.get(Kind.NODE.key(node)) != null) {
            shared.server.delete(Kind.NODE.key(node), Deletion.DEFAULT);
            machines.find(node);
        }
    }

    @Override
    public void add(Stockout stockout) {
        if (!stockout.nodeGroup.isEmpty()) {
            require(stockout.nodeGroup);
        }
        List<String> zones = pools.values().stream()
                .flatMap(pool -> pool.zones().stream())
                .distinct()
                .toList();
        if (!stockout.zone.isEmpty() && !zones.contains(stockout.zone)) {
            throw new BadInputException(Words.unknown("zone", stockout.zone, zones));
        }
        stockouts.begin(stockout, context.now());
    }

    @Override
    public void cutOff(Predicate<Node> lost) {
        pools.forEach((group, pool) -> {
            for (String zone : pool.zones()) {
                if (lost.test(pool.node(group + "-template", zone, Fields.EMPTY))) {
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
        NodePool pool = require(group);
        return pool.node(
                group + "-template",
                pool.zones().get(0),
                NodeStatus.fresh(true, context.now()).into(Fields.EMPTY));
    }

    @Override
    public List<Pod> staticPods(String group) {
        return mirrors(require(group), template(group));
    }

    @Override
    public int targetSize(String group) {
        return require(group).members.size();
    }

    @Override
    public List<Instance> instances(String group) {
        return require(group).members.values().stream()
                .map(member -> new Instance(member.name, member.zone, member.requestedAt, member.registered))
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

    private @Nullable NodePool poolOf(Node node) {
        return pools.get(NodeGroup.nameOf(node));
    }

    private NodePool require(String group) {
        NodePool pool = pools.get(group);
        if (pool == null) {
            throw new BadInputException(Words.unknown("node group", group, pools.keySet()));
        }
        return pool;
    }
}
