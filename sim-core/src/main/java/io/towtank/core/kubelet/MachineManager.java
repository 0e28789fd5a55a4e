package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Setup;
import io.towtank.core.engine.Rng;
import io.towtank.core.journal.Journal;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps one machine behind each node of the API. */
public final class MachineManager implements Machines, Heartbeats, Kubelets {
    private static final List<String> STATUSES = List.of("True", "False", "Unknown");

    private final KubeletEnvironment shared;
    private final Input settings;
    private final KubeletConfig defaultConfig;
    private final Map<String, KubeletConfig> configByGroup = new HashMap<>();
    private final long leaseSalt;
    private final Map<String, Machine> machines = new LinkedHashMap<>();
    /** The files that were put on each node, beside those that its mirror pods show. */
    private final Map<String, List<Key<Pod>>> files = new HashMap<>();

    private boolean started;
    private boolean switchedOff;

    public MachineManager(Setup setup, Input settings, long leaseSalt) {
        ConfigFields.check(settings, setup.world());
        this.settings = settings;
        this.defaultConfig = new KubeletConfig(settings, null);
        this.shared = new KubeletEnvironment(setup.world(), setup.server());
        this.leaseSalt = leaseSalt;
    }

    public StatsProvider stats() {
        return new StatsProvider(shared, this, shared.plans, shared.world);
    }

    public ControllerAttachDetach volumes() {
        return shared.volumes;
    }

    public Loads loads() {
        return shared.loads;
    }

    /** Reports later references to missing objects. The node groups of time 0 must have been added. */
    public void watchReferences(Setup setup) {
        LateReferences.watch(
                setup,
                defaultConfig.requiresConfig || configByGroup.values().stream().anyMatch(each -> each.requiresConfig));
    }

    @Override
    public NodeBootstrap bootstrap(NodeGroup group) {
        return new NodeBootstrap(this, shared, settings, group);
    }

    void configure(String group, KubeletConfig config) {
        configByGroup.put(group, config);
    }

    @Override
    public void sync(String node) {
        find(node);
    }

    /** Brings the machine of that name in line with the API, whose watch may be an instant behind. */
    @Nullable
    Machine find(String name) {
        Node node = shared.server.get(Kind.NODE.key(name));
        Machine machine = machines.get(name);
        if (machine != null && node != null && machine.node().uid().equals(node.uid())) {
            machine.update(node);
            return machine;
        }
        if (machine != null) {
            machines.remove(name);
            files.remove(name);
            machine.shutDown();
        }
        return node == null ? null : add(node);
    }

    private Machine add(Node node) {
        long now = shared.world.now();
        // The machines of time 0 have been running for a while, so their leases are out of step.
        long phase = now > shared.world.startTime()
                ? 0
                : Math.floorMod(Rng.mix(leaseSalt + node.name().hashCode()), Machine.LEASE_PERIOD);
        Machine machine = new Machine(
                shared, configByGroup.getOrDefault(NodeGroup.nameOf(node), defaultConfig), node, now - phase);
        machines.put(node.name(), machine);
        machine.switchOff(switchedOff);
        if (started) {
            machine.startKubelet();
        }
        return machine;
    }

    /** Kubelets outlive a stop of their component, as their containers do: they fall silent, and return with it. */
    public void runKubelets(ActorContext component) {
        boolean first = !started;
        if (!first) {
            // A node may have been deleted in this very instant.
            List.copyOf(machines.keySet()).forEach(this::find);
        }
        List<Machine> all = List.copyOf(machines.values());
        started = true;
        switchedOff = false;
        all.forEach(first ? Machine::startKubelet : machine -> machine.switchOff(false));
        component.onStop(() -> {
            switchedOff = true;
            machines.values().forEach(machine -> machine.switchOff(true));
        });
    }

    @Nullable
    Machine peek(String name) {
        return machines.get(name);
    }

    private Machine require(String name) {
        Machine machine = find(name);
        if (machine == null) {
            throw new BadInputException(Words.unknown("node", name, machines.keySet()));
        }
        return machine;
    }

    @Override
    public void fail(String node) {
        Machine machine = require(node);
        machine.fail(() -> shared.world.note(machine.node().key(), () -> "the node failed, and its kubelet is silent"));
    }

    @Override
    public boolean isDown(String node) {
        Machine machine = machines.get(node);
        return machine != null && machine.hasFailed();
    }

    @Override
    public void recover(String node) {
        Machine machine = require(node);
        machine.recover(() -> shared.world.note(machine.node().key(), () -> "the node recovered"));
    }

    @Override
    public void reboot(String node, Duration downtime) {
        if (downtime.isNegative()) {
            throw new BadInputException("a reboot cannot take a negative time");
        }
        require(node).reboot(downtime.toNanos());
    }

    @Override
    public void shutdown(String node) {
        require(node).powerOff();
    }

    @Override
    public void addStaticPod(String node, Document pod) {
        addStaticPod(require(node), StaticManifest.of(pod, shared.world));
    }

    void addStaticPod(Machine machine, StaticManifest manifest) {
        Pod pod = manifest.on(machine.name(), shared.world.now());
        List<Key<Pod>> keys = files.computeIfAbsent(machine.name(), name -> new ArrayList<>());
        keys.remove(pod.key());
        keys.add(pod.key());
        machine.tell(kubelet -> kubelet.staticPods().add(pod));
    }

    @Override
    public void removeStaticPod(String node, String name) {
        Machine machine = require(node);
        List<Key<Pod>> added = files.computeIfAbsent(node, absent -> new ArrayList<>());
        List<Key<Pod>> keys = new ArrayList<>(added);
        Kubelet running = machine.kubelet();
        for (PodWorker worker : running == null ? List.<PodWorker>of() : running.workers()) {
            if (worker.isStatic && !keys.contains(worker.pod().key())) {
                keys.add(worker.pod().key());
            }
        }
        Key<Pod> key = keys.stream()
                .filter(each -> each.name().equals(name) || each.name().equals(name + "-" + node))
                .findFirst()
                .orElseThrow(() -> new BadInputException("node " + node + " has no static pod \"" + name + "\""));
        added.remove(key);
        machine.tell(kubelet -> kubelet.staticPods().remove(key));
    }

    @Override
    public void setCondition(String node, String type, String status, String reason, String message) {
        Machine machine = require(node);
        if (!STATUSES.contains(status)) {
            throw new BadInputException(Words.unknown("status", status, STATUSES));
        }
        if (type.equals(Condition.READY) && status.equals("Unknown")) {
            throw new BadInputException("only the node controller sets Ready to Unknown; let the node fail instead");
        }
        Kubelet kubelet = machine.kubelet();
        if (kubelet != null && status.equals("True") && NodeStatus.PRESSURES.contains(type)) {
            KubeletGaps.inPressure(type, kubelet, shared.world);
        }
        Condition usual = NodeStatus.condition(type, status.equals("True"), shared.world.now());
        machine.setCondition(new Condition(
                type,
                status,
                reason.isEmpty() ? usual.reason() : reason,
                message.isEmpty() ? usual.message() : message,
                usual.since(),
                usual.other()));
    }

    @Override
    public List<Behaviour> unusedBehaviours() {
        return shared.plans.unusedBehaviours();
    }

    @Override
    public void add(Behaviour behaviour) {
        shared.plans.add(behaviour);
        shared.behavioursChanged();
        replan(behaviour::covers);
    }

    /** Sets the behaviours of time 0, and updates running pods when autoscalers change, in one pass for each instant. */
    public void planUsage(List<Behaviour> behaviours, Journal journal) {
        behaviours.forEach(shared.plans::add);
        shared.behavioursChanged();
        Set<String> namespaces = new HashSet<>();
        Alarm pass = new Alarm(shared.world, () -> {
            replan(pod -> namespaces.contains(pod.namespace())
                    && !shared.hpaTargets.over(pod).isEmpty());
            namespaces.clear();
        });
        shared.hpaTargets.watch(journal, namespace -> {
            namespaces.add(namespace);
            pass.ringBy(shared.world.now());
        });
    }

    private void replan(Predicate<Pod> affected) {
        shared.usageChanged();
        for (Machine machine : machines.values()) {
            Kubelet running = machine.kubelet();
            for (PodWorker worker : running == null ? List.<PodWorker>of() : running.workers()) {
                if (affected.test(worker.pod())) {
                    worker.kubelet().context().after(0, worker::follow);
                }
            }
        }
    }

    @Override
    public boolean isSilent(String node) {
        return shared.silent.contains(node);
    }

    @Override
    public List<String> silentNodes() {
        return List.copyOf(shared.silent);
    }

    @Override
    public long lastRenewal(String node) {
        Machine machine = machines.get(node);
        return machine == null ? shared.world.now() : machine.lastRenewal();
    }

    @Override
    public void onChange(ActorContext listener, Consumer<String> action) {
        shared.heartbeatListeners.add(listener, action);
    }
}
