package io.towtank.core.metrics;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Latencies;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.ContainerStats;
import io.towtank.core.kubelet.PodStats;
import io.towtank.core.kubelet.StatsProvider;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers with what the last scrape of the kubelets found. Nothing is scraped: each reading is worked out from the
 * containers' recent past.
 */
public final class MetricsServer implements Metrics {
    /** From this age on, one sample of a new container is enough. */
    private static final long LEAST_AGE = 10 * Times.SECOND;

    /** The window that is named for readings without lag. */
    private static final long USUAL_WINDOW = 15 * Times.SECOND;

    private final ActorContext context;
    private final StatsProvider stats;

    /** The time between scrapes; 0 for readings without lag. */
    private final long resolution;

    /** How old the kubelets' figures are when they are scraped. */
    private final long age;

    /** The time of one scrape. */
    private final long phase;

    /** The last scrape that a reading has asked for. */
    private long scrape;

    private MetricsServer(ActorContext context, StatsProvider stats, long resolution, long age, long phase) {
        this.context = context;
        this.stats = stats;
        this.resolution = resolution;
        this.age = age;
        this.phase = phase;
        this.scrape = phase - resolution;
    }

    /** The context's random stream decides, once for the run, when it scrapes and how old the figures are. */
    public static MetricsServer start(ActorContext context, StatsProvider stats) {
        long resolution = context.draw(Latencies.METRIC_RESOLUTION);
        if (resolution == 0) {
            return new MetricsServer(context, stats, 0, 0, 0);
        }
        long age = context.draw(Latencies.CONTAINER_STATS);
        stats.keep(2 * resolution + age);
        return new MetricsServer(
                context,
                stats,
                resolution,
                age,
                context.now() + context.random().nextLong(resolution));
    }

    @Override
    public Metrics reportingTo(Reporter others) {
        return new MetricsServer(context, stats.reportingTo(others), 0, 0, 0);
    }

    @Override
    public long sampleTime() {
        long now = context.now();
        if (resolution == 0) {
            return now;
        }
        if (now - scrape >= resolution) {
            scrape = scrapeFrom(now + 1) - resolution;
        }
        return scrape - age;
    }

    @Override
    public long window() {
        return resolution == 0 ? USUAL_WINDOW : resolution;
    }

    @Override
    public long sampledAt(long time) {
        return resolution == 0
                ? time
                : time > Times.FOREVER - resolution - age ? Times.FOREVER : scrapeFrom(time + age);
    }

    private long scrapeFrom(long time) {
        return time + Math.floorMod(phase - time, resolution);
    }

    @Override
    public @Nullable Usage usageOf(Pod pod) {
        return usageOf(stats.of(pod), "");
    }

    @Override
    public @Nullable Usage usageOf(Pod pod, String container) {
        return usageOf(stats.of(pod), container);
    }

    @Override
    public Meter meterOf(Pod pod) {
        PodStats followed = stats.follow(pod);
        return new Meter() {
            private List<ContainerStats> containers() {
                return followed.from(sampleTime() - resolution);
            }

            @Override
            public @Nullable Usage usage(String container) {
                return usageOf(containers(), container);
            }

            @Override
            public long steadyUntil() {
                return MetricsServer.this.steadyUntil(containers());
            }
        };
    }

    private @Nullable Usage usageOf(List<ContainerStats> containers, String name) {
        long time = sampleTime();
        Usage sum = null;
        for (int i = 0; i < containers.size(); i++) {
            ContainerStats container = containers.get(i);
            long started = container.startedAt(time);
            if (started == Times.NEVER) {
                continue;
            }
            if (time - started < Math.min(LEAST_AGE, resolution)) {
                return null;
            }
            if (name.isEmpty() || name.equals(container.spec().name())) {
                Usage usage = reading(container, Math.max(time - resolution, started), time);
                sum = sum == null ? usage : sum.plus(usage);
            }
        }
        return sum;
    }

    @Override
    public @Nullable Usage usageOf(Node node) {
        if (stats.isSilent(node)) {
            return null;
        }
        long time = sampleTime();
        Usage sum = Usage.NONE;
        for (ContainerStats container : stats.of(node)) {
            sum = sum.plus(reading(container, time - resolution, time));
        }
        return sum;
    }

    /** The mean of its CPU between two samples, and its memory at the second. */
    private static Usage reading(ContainerStats container, long first, long second) {
        Usage last = container.usageAt(second);
        if (first == second) {
            return last;
        }
        double used = 0;
        long from = first;
        while (from < second) {
            long to = Math.min(second, container.linearUntil(from));
            used += (double) container.usageAt(from + (to - from) / 2).cpu() * (double) (to - from);
            from = to;
        }
        return Usage.of(Math.round(used / (double) (second - first)), last.memory());
    }

    @Override
    public long steadyUntil(Pod pod) {
        return steadyUntil(stats.of(pod));
    }

    @Override
    public long steadyUntil(Node node) {
        return steadyUntil(stats.of(node));
    }

    private long steadyUntil(List<ContainerStats> containers) {
        long time = sampleTime();
        long windowStart = time - resolution;
        long change = Times.FOREVER;
        for (ContainerStats container : containers) {
            // The mean over a straight line is its middle, so what changed before that shows already.
            boolean straight = resolution > 0 && container.linearUntil(windowStart) >= time;
            change = Math.min(change, container.steadyUntil(straight ? windowStart + resolution / 2 : windowStart));
        }
        return resolution == 0 ? change : sampledAt(Math.max(change, time + 1));
    }

    @Override
    public long linearUntil(Node node) {
        if (resolution > 0) {
            return steadyUntil(node);
        }
        long until = Times.FOREVER;
        for (ContainerStats container : stats.of(node)) {
            until = Math.min(until, container.linearUntil(context.now()));
        }
        return until;
    }

    @Override
    public void onChange(ActorContext listener, Runnable action) {
        Alarm once = new Alarm(listener, action);
        stats.onChange(listener, pod -> once.ringBy(context.now()), () -> once.ringBy(context.now()));
    }

    @Override
    public void onChange(ActorContext listener, Consumer<Pod> onPod, Runnable onAny) {
        stats.onChange(listener, onPod, onAny);
    }
}
