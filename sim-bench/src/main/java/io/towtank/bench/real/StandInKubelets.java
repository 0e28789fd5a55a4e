package io.towtank.bench.real;

import io.towtank.bench.real.ControlPlane.Refusal;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Stands in for the kubelets: renews leases, and starts and stops pods. It has no admission, probes, restarts or
 * evictions. The pods of a failed node run on, but it hears and reports nothing of them.
 */
final class StandInKubelets {
    private static final long LEASE_PERIOD = 10 * Times.SECOND;
    private static final String LEASES = "kube-node-lease";
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    private final RealApi api;
    private final WallClockLoop loop;
    private final Timing timing;
    private final Rng random;
    private final Set<String> nodes = new HashSet<>();
    private final Set<String> failed = new HashSet<>();
    private final Map<String, Fields> boundPods = new LinkedHashMap<>();
    private final Map<String, StandInPod> workers = new HashMap<>();

    StandInKubelets(RealApi api, WallClockLoop loop, RealInput input) {
        this.api = api;
        this.loop = loop;
        this.timing = input.timing();
        this.random = Rng.of(input.scenario.seed(), "kubelets");
    }

    /** Creates a Ready Node, and returns false if there is one of that name. */
    boolean register(Fields node) throws IOException, InterruptedException {
        String name = node.object("metadata").string("name", "");
        Fields fresh = node.edit(
                        "metadata",
                        metadata -> metadata.without(List.of("uid", "resourceVersion", "creationTimestamp")))
                .edit("status", status -> status.with("conditions", ready()));
        if (!api.createIfAbsent(Kind.NODE, fresh)) {
            return false;
        }
        nodes.add(name);
        if (api.createIfAbsent(Kind.LEASE, lease(name))) {
            loop.after(random.nextLong(LEASE_PERIOD), () -> heartbeat(name));
        }
        resync(name);
        return true;
    }

    void remove(String node) {
        nodes.remove(node);
        failed.remove(node);
    }

    void fail(String node) {
        failed.add(node);
    }

    void recover(String node) throws IOException, InterruptedException {
        if (failed.remove(node) && nodes.contains(node)) {
            renewLease(node);
            api.plane()
                    .call(
                            "PATCH",
                            RealApi.path(Kind.NODE.key(node)) + "/status",
                            Fields.of("status", Fields.of("conditions", ready())));
            resync(node);
        }
    }

    private void resync(String node) throws IOException, InterruptedException {
        for (Fields pod : boundPods.values()) {
            if (nodeOf(pod).equals(node)) {
                observe(pod);
                report(Objects.requireNonNull(workers.get(uid(pod))));
            }
        }
    }

    private static List<Fields> ready() {
        String now = Instant.now().toString();
        return List.of(Fields.of(
                "type",
                "Ready",
                "status",
                "True",
                "reason",
                "KubeletReady",
                "lastHeartbeatTime",
                now,
                "lastTransitionTime",
                now));
    }

    private static Fields lease(String node) {
        return Fields.of(
                "metadata",
                Fields.of("name", node, "namespace", LEASES),
                "spec",
                Fields.of("holderIdentity", node, "renewTime", MICRO_TIME.format(Instant.now())));
    }

    private void heartbeat(String node) throws IOException, InterruptedException {
        loop.after(LEASE_PERIOD, () -> heartbeat(node));
        if (isAlive(node)) {
            renewLease(node);
        }
    }

    private void renewLease(String node) throws IOException, InterruptedException {
        api.plane().call("PATCH", RealApi.path(Kind.LEASE.key(LEASES, node)), lease(node));
    }

    private boolean isAlive(String node) {
        return nodes.contains(node) && !failed.contains(node);
    }

    void forget(Fields pod) {
        boundPods.remove(uid(pod));
        workers.remove(uid(pod));
    }

    void observe(Fields pod) {
        if (nodeOf(pod).isEmpty()) {
            return;
        }
        boundPods.put(uid(pod), pod);
        if (isAlive(nodeOf(pod))) {
            workers.computeIfAbsent(uid(pod), first -> new StandInPod(pod, loop, timing, random, this::report))
                    .update(pod);
        }
    }

    private void report(StandInPod worker) throws IOException, InterruptedException {
        Fields pod = worker.pod();
        if (!isAlive(nodeOf(pod)) || !workers.containsKey(uid(pod)) || !worker.hasStatus()) {
            return;
        }
        String path = RealApi.path(RealApi.key(Kind.POD, pod));
        Fields same = Fields.of("uid", uid(pod));
        try {
            api.plane().patchStrategically(path + "/status", Fields.of("metadata", same, "status", worker.status()));
            if (worker.mayBeRemoved()) {
                api.plane().call("DELETE", path, Fields.of("gracePeriodSeconds", 0, "preconditions", same));
            }
        } catch (Refusal refusal) {
            // The pod is gone, or another has taken its name.
            if (!String.valueOf(refusal.getMessage()).contains("metadata.uid")) {
                refusal.throwUnless(Refusal.NOT_FOUND, Refusal.CONFLICT);
            }
        }
    }

    private static String nodeOf(Fields pod) {
        return pod.object("spec").string("nodeName", "");
    }

    private static String uid(Fields pod) {
        return pod.object("metadata").string("uid", "");
    }
}
