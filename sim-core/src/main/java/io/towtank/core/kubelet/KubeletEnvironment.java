package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.runtime.Listeners;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.api.references.References;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.availability.ledger.Ledger;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the machines of one simulation have in common. */
final class KubeletEnvironment {
    /** Pods take their addresses from 10.128.0.0/9, in turn. */
    private static final int POD_ADDRESSES = 1 << 23;

    final ActorContext world;
    final ApiServer server;
    final HpaTargetUsage hpaTargets;
    final DeclaredLoads loads;
    final ContainerPlans plans;
    final MissingConfigs configs;
    final ImageNames imageNames;
    final Ledger ledger;
    final VolumeManager volumes;

    final Set<String> silent = new LinkedHashSet<>();
    final Listeners<String> heartbeatListeners = new Listeners<>();
    private final List<UsageListener> usageListeners = new ArrayList<>();
    private View.@Nullable Index<String, Pod> podsByNode;
    private int podAddresses;
    private int hostAddresses;
    private long usageVersion;
    private long usageEra;
    private long statsKept;

    KubeletEnvironment(ActorContext world, ApiServer server) {
        this.world = world;
        this.server = server;
        this.volumes = new VolumeManager(world, server);

        this.ledger = world.service(Ledger.class);
        this.hpaTargets = new HpaTargetUsage(server, world.service(Kinds.class));
        this.loads = new DeclaredLoads(world, this);
        this.plans = new ContainerPlans(world, hpaTargets, loads);
        this.configs = new MissingConfigs(world, server);
        this.imageNames = new ImageNames(world.service(References.class));
    }

    /** Returns the pods of a node without a kubelet, and watches them for the end of their usage. */
    Collection<Pod> podsOn(String node) {
        if (podsByNode == null) {
            View<Pod> pods = world.view(Kind.POD);
            podsByNode = pods.index(Pod::nodeName);
            pods.onChange((before, after) -> {
                if (before != null && before.phase() == Phase.RUNNING) {
                    usageChanged();
                }
            });
        }
        return podsByNode.get(node);
    }

    /** Availability reads the plans without reporting warnings or marking behaviours as used. */
    void behavioursChanged() {
        if (plans.hasCpuLoad()) {
            ledger.setLoads(plans.reportingTo(diagnostic -> {})::cpuShares);
        }
    }

    void onUsageChange(ActorContext context, Consumer<Pod> onPod, Runnable onAny) {
        UsageListener listener = new UsageListener(context, onPod, onAny);
        usageListeners.add(listener);
        context.onStop(() -> usageListeners.remove(listener));
    }

    /** A number that changes whenever some usage leaves its course. */
    long usageVersion() {
        return usageVersion;
    }

    long usageEra() {
        return usageEra;
    }

    void keepStats(long span) {
        statsKept = span;
    }

    /** Nobody asks about usage before this time. */
    long statsHorizon() {
        return world.now() - statsKept;
    }

    /** From when a change of usage holds. What holds at time 0 has always held. */
    long changeTime() {
        return world.now() == world.startTime() ? Times.NEVER : world.now();
    }

    /** The usage of any pod may have changed. */
    void usageChanged() {
        usageEra++;
        usageVersion++;
        for (int i = 0; i < usageListeners.size(); i++) {
            usageListeners.get(i).anyChanged();
        }
    }

    void usageChanged(PodWorker worker) {
        usageVersion++;
        for (int i = 0; i < usageListeners.size(); i++) {
            usageListeners.get(i).changed(worker.pod());
        }
    }

    /** The machine of these pods is gone. Those who measure only other pods sleep on. */
    void usageEnded(Collection<PodWorker> workers) {
        usageEra++;
        usageVersion++;
        workers.forEach(this::usageChanged);
    }

    /** Some usage has changed of which no listener needs to hear, or of which they hear pod by pod. */
    void usageChangedQuietly() {
        usageVersion++;
    }

    void setSilent(String node, boolean value) {
        if (value ? silent.add(node) : silent.remove(node)) {
            heartbeatListeners.tell(node);
            usageChanged();
        }
    }

    String nextHostAddress() {
        return address(++hostAddresses % (1 << 22) + 3);
    }

    int nextPodAddress() {
        podAddresses = podAddresses % (POD_ADDRESSES - 2) + 1;
        return POD_ADDRESSES + podAddresses;
    }

    /** That address of 10.0.0.0/8. */
    static String address(int number) {
        return "10." + (number >> 16 & 255) + "." + (number >> 8 & 255) + "." + (number & 255);
    }
}
