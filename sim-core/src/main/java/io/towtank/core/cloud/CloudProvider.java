package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.dump.NodeGroupDiscovery;
import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.Heartbeats;
import io.towtank.core.kubelet.Kubelets;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The one cloud beneath node groups and Karpenter. */
public final class CloudProvider implements CloudOperations {
    private final VirtualMachines machines;
    private final ActorContext context;
    private final Catalogue catalogue;
    private final InstanceGroups groups;
    private final FleetProvider fleet;
    private final GroupRepair repair;
    private final List<Interruptions> interruptions;
    private final List<NodeReplacement> replacements = new ArrayList<>();
    private final Map<String, List<Node>> silencedByZone = new HashMap<>();

    /** Makes the nodes of time 0, and provides {@link Cloud}, {@link Fleet} and {@link CloudOperations}. */
    public CloudProvider(Setup setup, ActorContext context, Kubelets kubelets) {
        this.context = context;
        interruptions = setup.extensions(Interruptions.class);
        machines = new VirtualMachines(setup, context, kubelets, this::registered);
        repair = new GroupRepair(machines);
        catalogue = new Catalogue(setup);
        groups = new InstanceGroups(machines, this::requireZone);
        fleet = new FleetProvider(machines, groups, catalogue);

        List<Node> given = setup.server().list(Kind.NODE);
        fleet.adopt(given);
        List<NodeGroup> all = NodeGroupDiscovery.with(
                setup.extensions(NodeGroup.class),
                given.stream().filter(node -> !fleet.exists(node.name())).toList(),
                setup.world());
        NodeGroup.checkTotal(all, given.size());
        all.forEach(groups::add);
        setup.provide(Cloud.class, groups);
        setup.provide(Fleet.class, fleet);
        setup.provide(CloudOperations.class, this);
    }

    /** Follows the nodes that come and go through the API. A machine ends with its node. */
    public void nodeChanged(@Nullable Node before, @Nullable Node after) {
        groups.nodeChanged(before, after);
        VirtualMachine vm = machines.get(
                Objects.requireNonNull(after != null ? after : before).name());
        if (vm != null && after != null) {
            repair.watch(vm, after);
        } else if (vm != null && vm.registered && machines.server.get(vm.node.key()) == null) {
            machines.forget(vm);
        }
        if (!replacements.isEmpty()) {
            // The nodes are seen by the world, and the cloud acts under its own name.
            context.after(0, this::advanceReplacements);
        }
    }

    private void advanceReplacements() {
        replacements.forEach(NodeReplacement::advance);
        replacements.removeIf(NodeReplacement::isDone);
    }

    private void registered(VirtualMachine vm, Node node) {
        repair.watch(vm, node);
        for (Interruptions rate : interruptions) {
            if (rate.strikes(node)) {
                long time = rate.drawTime(context.now(), context.random());
                vm.interruptions.add(context.at(time, Urgency.IDLE, () -> {
                    context.setCause(0);
                    interrupt(vm.name, rate.notice());
                }));
            }
        }
    }

    @Override
    public boolean replacesByItself() {
        return !interruptions.isEmpty()
                || groups.groups().stream().anyMatch(group -> group.repairAfter() != Times.FOREVER);
    }

    @Override
    public NodeReplacement replaceNodes(String group, int maxSurge, int maxUnavailable) {
        NodeReplacement replacement =
                new NodeReplacement(machines, repair, groups.require(group), maxSurge, maxUnavailable);
        replacements.add(replacement);
        advanceReplacements();
        return replacement;
    }

    @Override
    public void cutOff(Predicate<Node> lost) {
        machines.stockouts.cutOff(lost);
        machines.abandon(lost);
    }

    @Override
    public void failZone(String zone) {
        requireZone(zone);
        machines.stockouts.failedZones.add(zone);
        Predicate<Node> inZone = node -> zone.equals(NodeGroup.zoneOf(node));
        for (VirtualMachine vm : machines.abandon(inZone)) {
            if (vm.pool instanceof InstanceGroup) {
                repair.owe(vm);
            }
        }
        repair.retry();
        Heartbeats heartbeats = context.service(Heartbeats.class);
        List<Node> silenced = silencedByZone.computeIfAbsent(zone, absent -> new ArrayList<>());
        for (Node node : machines.server.list(Kind.NODE)) {
            if (inZone.test(node) && !heartbeats.isSilent(node.name())) {
                silenced.add(node);
                context.because(
                        context.cause(), () -> context.service(Machines.class).fail(node.name()));
            }
        }
    }

    @Override
    public void recoverZone(String zone) {
        requireZone(zone);
        machines.stockouts.failedZones.remove(zone);
        groups.recoveries.tell(zone);
        repair.retry();
        for (Node silenced : Objects.requireNonNullElse(silencedByZone.remove(zone), List.<Node>of())) {
            Node node = machines.server.get(silenced.key());
            if (node != null
                    && node.uid().equals(silenced.uid())
                    && !node.meta().isTerminating()) {
                context.because(
                        context.cause(), () -> context.service(Machines.class).recover(node.name()));
            }
        }
    }

    private void requireZone(String zone) {
        Set<String> zones = new TreeSet<>(silencedByZone.keySet());
        groups.pools().forEach(pool -> zones.addAll(pool.zones()));
        machines.server.list(Kind.NODE).stream()
                .map(NodeGroup::zoneOf)
                .filter(Objects::nonNull)
                .forEach(zones::add);
        catalogue.zones().forEach(zones::add);
        zones.remove("");
        if (!zones.contains(zone)) {
            throw new BadInputException(Words.unknown("zone", zone, zones));
        }
    }

    @Override
    public void interrupt(String node, long notice) {
        Key<Node> key = Kind.NODE.key(node);
        VirtualMachine vm = machines.get(node);
        if (!machines.isTaken(node) || notice < 0) {
            throw new BadInputException(notice < 0 ? "a notice must not be negative" : "there is no node " + node);
        }
        context.because(context.cause(), () -> {
            context.note(
                    key, () -> "the cloud gave notice that it takes the machine back in " + Durations.format(notice));
            if (vm != null && !(vm.pool instanceof InstanceGroup)) {
                fleet.listeners.tell(new Fleet.Interruption(node, context.now() + notice));
            }
            context.after(notice, () -> {
                if (vm != null && !machines.has(vm)) {
                    return;
                }
                context.note(key, () -> "the cloud took the machine back");
                if (vm == null) {
                    machines.terminate(node);
                } else {
                    repair.lose(vm);
                }
            });
        });
    }
}
