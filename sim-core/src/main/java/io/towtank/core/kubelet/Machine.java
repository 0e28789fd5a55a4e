package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorHandle;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The machine behind one node: whether it is alive, what it says of itself, and its kubelet if kubelets run. */
final class Machine {
    static final long LEASE_PERIOD = 10 * Times.SECOND;

    private final KubeletEnvironment shared;
    private final KubeletConfig config;
    /** The kubelet's conditions that are other than healthy, which it posts again after a silence. */
    private final Map<String, Condition> unhealthyConditions = new TreeMap<>();

    private final List<Consumer<Kubelet>> beforeStart = new ArrayList<>(0);
    private Node node;
    private @Nullable Kubelet kubelet;
    private @Nullable ActorHandle handle;
    private long firstRenewal;
    private long silentSince = Times.NEVER;
    private boolean failed;
    /** Its containers have died, so it returns by a boot. */
    private boolean hung;

    private boolean kubeletStopped;
    private @Nullable Timer boot;
    private @Nullable NodeShutdown shutdown;
    private boolean switchedOff;

    Machine(KubeletEnvironment shared, KubeletConfig config, Node node, long firstRenewal) {
        this.shared = shared;
        this.config = config;
        this.node = node;
        this.firstRenewal = firstRenewal;
        rememberConditions();
        Condition ready = node.conditions().get(Condition.READY);
        if (ready != null && ready.status().equals("Unknown")) {
            failed = true;
            adjust();
            long last = ready.other().time("lastHeartbeatTime");
            silentSince = last == Times.NEVER ? silentSince : Math.min(last, silentSince);
        }
    }

    void startKubelet() {
        ActorHandle started = shared.world.spawn("kubelet/" + name(), context -> {
            Kubelet fresh = new Kubelet(this, context);
            kubelet = fresh;
            fresh.start();
        });
        handle = started;
        beforeStart.forEach(this::tell);
        beforeStart.clear();
        if (silentSince != Times.NEVER) {
            started.pause();
        }
    }

    /** Hands the kubelet some work, which waits while it is silent, busy or not yet started. */
    void tell(Consumer<Kubelet> work) {
        Kubelet running = kubelet;
        if (running == null) {
            beforeStart.add(work);
        } else {
            running.context().after(0, () -> running.whenFree(() -> work.accept(running)));
        }
    }

    /** Sees a newer version of its node. */
    void update(Node newer) {
        Node older = node;
        node = newer;
        if (!older.conditions().equals(newer.conditions())) {
            rememberConditions();
            // The node controller may set Ready to Unknown just as the kubelet returns.
            if (silentSince == Times.NEVER && NodeStatus.isUnknown(newer, Condition.READY)) {
                postStatus();
            }
        }
        if (kubelet != null && !older.allocatable().equals(newer.allocatable())) {
            kubelet.usage().resourcesChanged();
            kubelet.context().after(0, kubelet::retryResizes);
        }
    }

    private void rememberConditions() {
        for (String type : NodeStatus.TYPES) {
            Condition condition = node.conditions().get(type);
            if (condition != null && !condition.status().equals("Unknown")) {
                remember(condition);
            }
        }
    }

    private void remember(Condition condition) {
        if (condition.isTrue() == condition.type().equals(Condition.READY)) {
            unhealthyConditions.remove(condition.type());
        } else {
            unhealthyConditions.put(condition.type(), condition);
        }
    }

    List<String> pressures() {
        if (unhealthyConditions.isEmpty()) {
            return List.of();
        }
        return NodeStatus.PRESSURES.stream()
                .filter(unhealthyConditions::containsKey)
                .toList();
    }

    /** Writes a condition from outside, at once. */
    void setCondition(Condition condition) {
        update(shared.server.patch(node, shown -> shown.withCondition(condition)));
    }

    void setPressure(String type, boolean pressure) {
        Kubelet running = kubelet;
        if (running != null) {
            Condition condition = NodeStatus.condition(type, pressure, shared.world.now());
            remember(condition);
            announce(running, condition.reason().replace("Kubelet", "Node"));
            running.context().api().patch(node, shown -> shown.withCondition(condition));
        }
    }

    private void announce(Kubelet running, String reason) {
        String name = name();
        running.events().normal(node.key(), reason, () -> "Node " + name + " status is now: " + reason);
    }

    /** Reports the node Ready, unless it is silent, and lifts the given taint if no controller will. */
    void becomeReady(@Nullable Taint lifted) {
        unhealthyConditions.remove(Condition.READY);
        if (lifted != null) {
            shared.server.patch(node, shown -> shown.withoutTaint(lifted));
        }
        if (silentSince == Times.NEVER) {
            postStatus();
        }
    }

    private void postStatus() {
        long now = shared.world.now();
        Runnable write = () -> {
            boolean wasReady = node.isReady();
            node = shared.server.patch(node, shown -> {
                Node posted = shown;
                for (String type : NodeStatus.TYPES) {
                    Condition unhealthy = unhealthyConditions.get(type);
                    if (type.equals(Condition.READY) || NodeStatus.isUnknown(shown, type)) {
                        posted = posted.withCondition(
                                unhealthy != null
                                        ? unhealthy.withSince(now)
                                        : NodeStatus.condition(type, type.equals(Condition.READY), now));
                    }
                }
                return posted;
            });
            if (kubelet != null && !wasReady && node.isReady()) {
                announce(kubelet, "NodeReady");
            }
        };
        if (handle == null) {
            write.run();
        } else {
            handle.run(write);
        }
    }

    /** The note puts the failure into the journal, whose subscribers then find that its pods serve no longer. */
    void fail(Runnable note) {
        cancelBoot();
        shared.ledger.machineDied(name());
        note.run();
        failed = true;
        adjust();
    }

    void hang(Runnable note) {
        hung = true;
        if (shutdown != null) {
            shutdown.abort();
            shutdown = null;
        }
        fail(note);
    }

    void reboot(long downtime) {
        hang(() -> note("the node reboots, and its containers have died"));
        boot = shared.world.after(downtime, () -> recover(() -> note("the node has booted")));
    }

    /** An announced power-off, for which a live kubelet that is so configured first stops its pods. */
    void powerOff() {
        Kubelet running = kubelet;
        Runnable off = () -> hang(() -> note("the node is powered off, and its containers have died"));
        if (running == null || handle == null || silentSince != Times.NEVER || config.shutdownGroups.isEmpty()) {
            off.run();
        } else if (shutdown == null) {
            note("the node begins to shut down, and its kubelet stops the pods");
            NodeShutdown begun = new NodeShutdown(running, off);
            shutdown = begun;
            remember(NodeStatus.shuttingDown(shared.world.now()));
            postStatus();
            handle.run(() -> {
                running.events().normal(node.key(), "Shutdown", () -> "Shutdown manager detected shutdown event");
                announce(running, "NodeNotReady");
                begun.stopNextGroup();
            });
        }
    }

    boolean hasFailed() {
        return failed;
    }

    boolean isShuttingDown() {
        return shutdown != null;
    }

    private void cancelBoot() {
        if (boot != null) {
            boot.cancel();
            boot = null;
        }
    }

    private void note(String text) {
        shared.world.note(node.key(), () -> text);
    }

    void recover(Runnable note) {
        if (shutdown != null) {
            hang(() -> note("the node is powered off before its shutdown is through"));
        }
        cancelBoot();
        if (failed) {
            shared.ledger.machineReturned(name(), hung);
        }
        note.run();
        boolean wasSilent = silentSince != Times.NEVER;
        boolean wasNotReady = unhealthyConditions.remove(Condition.READY) != null;
        failed = false;
        adjust();
        if (wasNotReady && !wasSilent) {
            postStatus();
        }
    }

    /** The kubelet component has been stopped, or started again. Containers run on meanwhile. */
    void switchOff(boolean off) {
        switchedOff = off;
        kubeletStopped |= off && kubelet != null;
        adjust();
    }

    private void adjust() {
        boolean silent = failed || switchedOff;
        if (silent == (silentSince != Times.NEVER)) {
            return;
        }
        silentSince = silent ? shared.world.now() : Times.NEVER;
        shared.setSilent(name(), silent);
        Kubelet running = kubelet;
        if (!silent) {
            firstRenewal = shared.world.now();
            postStatus();
        }
        if (handle != null && running != null && silent) {
            handle.pause();
            running.workers().forEach(PodWorker::share);
        } else if (handle != null && running != null) {
            boolean rebooted = hung;
            if (rebooted || kubeletStopped) {
                handle.run(() -> running.restart(rebooted));
            }
            handle.run(running::returned);
            handle.resume();
            hung = false;
            kubeletStopped = false;
        }
    }

    /** Its node has been deleted: it neither registers again nor ends its pods. */
    void shutDown() {
        cancelBoot();
        silentSince = shared.world.now();
        shared.silent.remove(name());
        if (kubelet == null) {
            shared.usageChanged();
        } else {
            shared.usageEnded(kubelet.workers());
        }
        if (handle != null && kubelet != null) {
            handle.stop();
            kubelet.workers().forEach(PodWorker::share);
            kubelet.workers().forEach(shared.configs::forget);
        }
    }

    long lastRenewal() {
        long until = silentSince == Times.NEVER ? shared.world.now() : silentSince;
        return until < firstRenewal ? until : until - (until - firstRenewal) % LEASE_PERIOD;
    }

    long silentSince() {
        return silentSince;
    }

    @Nullable
    Kubelet kubelet() {
        return kubelet;
    }

    String name() {
        return node.name();
    }

    Node node() {
        return node;
    }

    KubeletEnvironment shared() {
        return shared;
    }

    KubeletConfig config() {
        return config;
    }
}
