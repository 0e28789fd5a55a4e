package io.towtank.core.availability.ledger;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Condition;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tracks which machines really live, whatever the API shows, and the pods that are bound to each. */
final class Hosts {
    static final class Host {
        private final LinkedBag<TrackedPod> pods = new LinkedBag<>();
        boolean lives;
        /** The journal entry in which the machine last failed. */
        @Nullable
        Entry loss;
    }

    private final Map<String, Host> hosts = new HashMap<>();
    /** The machines whose failure the current journal entry records. */
    private final List<Host> justLost = new ArrayList<>();

    private final Consumer<TrackedPod> recount;

    /** The consumer gets each pod whose machine has died or returned. */
    Hosts(Consumer<TrackedPod> recount) {
        this.recount = recount;
    }

    void died(String node) {
        setLives(host(node), false);
    }

    void returned(String node, boolean restarted) {
        Host host = host(node);
        host.pods.forEach(tracked -> tracked.stale = restarted);
        setLives(host, true);
    }

    void nodeChanged(Node node, Change change) {
        if (change.removed()) {
            died(node.name());
            hosts.computeIfPresent(node.name(), (name, host) -> host.pods.isEmpty() ? null : host);
        } else if (change.before() == null) {
            Condition ready = node.conditions().get(Condition.READY);
            setLives(host(node.name()), ready == null || !ready.status().equals("Unknown"));
        }
    }

    /** Makes the entry the cause of the failures that have none yet. */
    void attributeLossesTo(Entry entry) {
        while (!justLost.isEmpty()) {
            justLost.remove(justLost.size() - 1).loss = entry;
        }
    }

    void bind(TrackedPod tracked) {
        tracked.host = host(tracked.pod.nodeName());
        tracked.onHost = tracked.host.pods.add(tracked);
    }

    void remove(TrackedPod tracked) {
        if (tracked.host != null && tracked.onHost != null) {
            tracked.onHost.remove();
            if (tracked.host.pods.isEmpty() && !tracked.host.lives) {
                hosts.remove(tracked.pod.nodeName(), tracked.host);
            }
        }
    }

    /** The failure of that node's machine, if it keeps the pod from serving. */
    @Nullable
    Entry lossOf(String node, TrackedPod tracked) {
        Host host = hosts.get(node);
        return host != null && (!host.lives || tracked.stale) ? host.loss : null;
    }

    private void setLives(Host host, boolean lives) {
        if (!lives && (host.lives || host.loss == null)) {
            justLost.add(host);
        }
        host.lives = lives;
        host.pods.forEach(recount);
    }

    private Host host(String node) {
        return hosts.computeIfAbsent(node, absent -> new Host());
    }
}
