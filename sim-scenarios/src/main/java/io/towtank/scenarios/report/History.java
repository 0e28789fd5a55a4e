package io.towtank.scenarios.report;

import io.towtank.core.availability.Availability;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes, pods and gauges of a run through time, in bounded memory. Times are nanoseconds since time 0. */
final class History {
    private static final int MOST_REMOVED_PODS = 200_000;
    private static final int CLUSTER_POINTS = 8192;
    /** What all nodes together may keep of one gauge. */
    private static final int NODE_POINTS = 400_000;

    private static final int FEWEST_POINTS = 48;

    final Track cluster = new Track("", -1);

    /** What is doubtful about the usage that was read. */
    final Set<String> doubts = new LinkedHashSet<>();

    private final Map<String, Track> tracks = new LinkedHashMap<>();
    private final Map<Key<Pod>, Life> present = new LinkedHashMap<>();
    private final Deque<Life> removed = new ArrayDeque<>();
    private final Availability availability;
    private long forgotten;

    History(Availability availability) {
        this.availability = availability;
    }

    Collection<Track> tracks() {
        return tracks.values();
    }

    Track track(String node) {
        Track track = tracks.get(node);
        if (track == null) {
            track = new Track(node, tracks.size());
            tracks.put(node, track);
        }
        return track;
    }

    /** The track of the node that it names, or that the pod of that name is on. */
    @Nullable
    Track trackOf(Key<?> key) {
        if (key.kind().equals(Kind.NODE)) {
            return tracks.get(key.name());
        }
        Life life = present.get(key);
        return life == null ? null : life.track;
    }

    /** Oldest first. */
    List<Life> lives() {
        List<Life> all = new ArrayList<>(removed);
        all.addAll(present.values());
        all.sort(Comparator.comparingLong(life -> life.createdAt));
        return all;
    }

    /** How many of the pods that were removed first are no longer kept. */
    long forgotten() {
        return forgotten;
    }

    void apply(Change change, long time) {
        if (change.object() instanceof Node node) {
            see(node.name(), change.removed() ? null : node, time);
        } else if (change.object() instanceof Pod pod) {
            if (change.before() instanceof Pod before) {
                count(before, -1, time);
            }
            if (change.removed()) {
                remove(pod, change.id(), time);
            } else {
                see(pod, time);
            }
        }
    }

    void see(String name, @Nullable Node node, long time) {
        Track track = track(name);
        track.see(node, time, nodeLimit());
        Resources allocatable = node == null ? Resources.NONE : node.allocatable();
        set(track, Gauge.NODES, time, node == null ? 0 : 1);
        set(track, Gauge.NODES_READY, time, node != null && node.isReady() ? 1 : 0);
        set(track, Gauge.CPU_ALLOCATABLE, time, allocatable.cpu());
        set(track, Gauge.MEMORY_ALLOCATABLE, time, allocatable.memory());
    }

    void see(Pod pod, long time) {
        Life life = present.computeIfAbsent(pod.key(), key -> new Life(pod, time));
        if (life.track == null && pod.isBound()) {
            life.track = track(pod.nodeName());
            life.boundAt = time;
        }
        if (life.track != null) {
            life.track.pods.put(pod.key(), pod);
        }
        setServing(life, availability.serves(pod), time);
        life.see(pod, time);
        count(pod, 1, time);
    }

    /** A machine that dies or returns changes what its pods serve, though the pods stay as they are. */
    void reviewPods(Track track, long time) {
        track.pods.forEach((key, pod) -> {
            Life life = present.get(key);
            if (life != null && life.serves != availability.serves(pod)) {
                setServing(life, !life.serves, time);
                life.see(pod, time);
            }
        });
    }

    private void setServing(Life life, boolean serves, long time) {
        add(life.track, Gauge.PODS_READY, time, Boolean.compare(serves, life.serves));
        life.serves = serves;
    }

    private void remove(Pod pod, long entry, long time) {
        Life life = present.remove(pod.key());
        if (life != null) {
            if (life.track != null) {
                life.track.pods.remove(pod.key());
            }
            setServing(life, false, time);
            life.see(null, time);
            life.until = entry;
            removed.addLast(life);
        }
        if (removed.size() > MOST_REMOVED_PODS) {
            removed.removeFirst();
            forgotten++;
        }
    }

    private void count(Pod pod, int sign, long time) {
        Track track = pod.isBound() ? track(pod.nodeName()) : null;
        add(track, Gauge.PODS_PENDING, time, pod.phase() == Phase.PENDING && pod.isActive() ? sign : 0);
        add(track, Gauge.PODS_FAILED, time, pod.phase() == Phase.FAILED && !pod.isTerminating() ? sign : 0);
        if (track != null && !pod.isFinished()) {
            add(track, Gauge.CPU_REQUESTED, time, sign * pod.spec().requests().cpu());
            add(
                    track,
                    Gauge.MEMORY_REQUESTED,
                    time,
                    sign * pod.spec().requests().memory());
        }
    }

    void set(Track track, Gauge gauge, long time, long value) {
        add(track, gauge, time, value - track.last(gauge));
    }

    private void add(@Nullable Track track, Gauge gauge, long time, long change) {
        if (change != 0) {
            cluster.add(gauge, time, change, CLUSTER_POINTS);
            if (track != null) {
                track.add(gauge, time, change, nodeLimit());
            }
        }
    }

    private int nodeLimit() {
        return Math.max(FEWEST_POINTS, Math.min(CLUSTER_POINTS, NODE_POINTS / tracks.size()));
    }
}
