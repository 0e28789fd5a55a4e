package io.towtank.core.actor;

import io.towtank.core.engine.Latency;
import io.towtank.core.engine.Range;
import java.util.List;

/** The latencies of the stock components. {@code docs/timing.md} says which were measured. */
public final class Latencies {
    public static final Latency API_CALL = Latency.of("apiCall", Range.ofMillis(2, 8))
            .describedAs("From an actor's call until the API server has carried it out and answered.");

    public static final Latency WATCH =
            Latency.of("watch", Range.ofMillis(1, 3)).describedAs("From a write until a watcher sees it.");

    public static final Latency SCHEDULING_CYCLE = Latency.of("schedulingCycle", new Range(100_000, 500_000))
            .describedAs("How long the scheduler takes over one pod.");

    public static final Latency POD_STATUS = Latency.of("podStatus", Range.ofMillis(14, 28))
            .describedAs("From a kubelet's knowing a pod's new status until that is in the API.");

    public static final Latency MIRROR_POD = Latency.of("mirrorPod", Range.ofMillis(14, 22))
            .describedAs("From a static pod's admission until its mirror pod is in the API.");

    public static final Latency POD_STARTUP = Latency.of("podStartup", Range.ofMillis(1000, 3000))
            .describedAs("From a pod's admission until its containers run.");

    public static final Latency POD_SHUTDOWN = Latency.of("podShutdown", Range.ofMillis(100, 1000))
            .describedAs("From SIGTERM until a container that obeys it has exited.");

    public static final Latency INIT_CONTAINER = Latency.of("initContainer", Range.ofMillis(1000, 2000))
            .describedAs("How long a plain init container runs.");

    public static final Latency VOLUME_PROVISIONING = Latency.of("volumeProvisioning", Range.ofMillis(2000, 5000))
            .describedAs("From the request for a volume until its driver has made it.");

    public static final Latency VOLUME_ATTACHMENT = Latency.of("volumeAttachment", Range.ofMillis(2000, 5000))
            .describedAs("How long a driver takes to attach a disk to a node, or to detach it.");
    public static final Latency CONTAINER_POLL = Latency.of("containerPoll", Range.ofMillis(0, 1000))
            .describedAs(
                    "From a container's exit until its restart, beyond any back-off; and from a sidecar's start until the next one's.");

    public static final Latency NODE_READY = Latency.of("nodeReady", Range.ofMillis(200, 2000))
            .describedAs(
                    "From a new node's registration until it is Ready. It is the last part of its group's provisioning time.");

    public static final Latency METRIC_RESOLUTION = Latency.of("metricResolution", Range.ofMillis(15_000, 15_000))
            .describedAs(
                    "The time between two scrapes of the metrics server, drawn once for a run. With 0, metrics have no lag.");

    public static final Latency CONTAINER_STATS = Latency.of("containerStats", Range.ofMillis(0, 15_000))
            .describedAs("How old a kubelet's figures of usage are when they are scraped, drawn once for a run.");

    private Latencies() {}

    public static List<Latency> all() {
        return List.of(
                API_CALL,
                WATCH,
                SCHEDULING_CYCLE,
                POD_STATUS,
                MIRROR_POD,
                POD_STARTUP,
                POD_SHUTDOWN,
                INIT_CONTAINER,
                CONTAINER_POLL,
                NODE_READY,
                VOLUME_ATTACHMENT,
                METRIC_RESOLUTION,
                CONTAINER_STATS,
                VOLUME_PROVISIONING);
    }
}
