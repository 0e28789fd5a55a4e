package io.towtank.core;

import io.towtank.core.actor.runtime.Shared;
import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Workloads;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Watches one window of a run, and tells whether the cluster only went round in circles. It did if something repeated,
 * and none of these signs of progress was seen:
 *
 * <ul>
 *   <li>A timer waits for longer than any back-off does.
 *   <li>A pod or another object from before the window ended, or such a pod moved on without restarting.
 *   <li>A count only rose or only fell, as a Job's {@code succeeded} or a rollout's {@code updatedReplicas} does.
 *   <li>An object was last given content that it had not had before.
 *   <li>The usage of a pod that ran all along has yet to change.
 * </ul>
 */
final class HotLoops {
    private static final long WINDOW = 30 * Times.MINUTE;
    private static final long LONGEST_BACKOFF = 20 * Times.MINUTE;
    private static final int LOOPS_NAMED = 3;
    private static final int ROSE = 1;
    private static final int FELL = 2;
    /** These only mirror pods and nodes. */
    private static final List<String> MIRRORS = List.of("EndpointSlice", "Endpoints", "Lease", "Event");

    private record Count(Object of, String field) {}

    private record Repeat(String subject, String what) {}

    private final EventLoop loop;
    private final ApiServer server;
    private final long start;
    private final long firstTimer;
    private final long firstEntry;
    private final Map<Count, Integer> directions = new HashMap<>();
    private final Map<Repeat, Integer> repeats = new LinkedHashMap<>();
    private final Map<Key<?>, Set<Object>> contents = new HashMap<>();
    private final Set<Key<?>> novel = new HashSet<>();
    private final Set<Key<?>> movedOn = new HashSet<>();
    private final Set<Key<?>> restarted = new HashSet<>();
    private boolean progressed;

    private HotLoops(Shared shared) {
        this.loop = shared.loop();
        this.server = shared.server();
        this.start = loop.now();
        this.firstTimer = loop.timersSet();
        this.firstEntry = shared.journal().lastId() + 1;
    }

    /**
     * Runs window by window until the cluster settles, the deadline comes, or a window holds only loops, which it then
     * describes. Most runs settle in the first window, so that one is not watched.
     *
     * @param settlesBy runs until that time at most, and tells whether the cluster settled
     */
    static Optional<String> runUntilFound(Shared shared, LongPredicate settlesBy, long deadline) {
        EventLoop loop = shared.loop();
        if (settlesBy.test(loop.now() + WINDOW)) {
            return Optional.empty();
        }
        List<HotLoops> watching = new ArrayList<>(1);
        shared.journal().subscribe(entry -> watching.forEach(window -> window.observe(entry)));
        Optional<String> found = Optional.empty();
        while (found.isEmpty() && !loop.isSettled() && loop.now() < deadline) {
            HotLoops window = new HotLoops(shared);
            watching.add(window);
            if (!settlesBy.test(Math.min(deadline, loop.now() + WINDOW))) {
                found = window.describe(shared.service(Metrics.class).reportingTo(diagnostic -> {}));
            }
            watching.clear();
        }
        return found;
    }

    private void observe(Entry entry) {
        if (progressed || !(entry instanceof Change change)) {
            return;
        }
        ApiObject before = change.before();
        if (change.object() instanceof Pod pod) {
            if (before instanceof Pod old && old.isActive()) {
                podChanged(old, pod, change.removed());
            }
        } else if (!MIRRORS.contains(change.object().kind().name())) {
            if (before == null || change.removed()) {
                cameOrWent(change.object(), change.removed());
            } else {
                objectChanged(before, change.object());
            }
        }
    }

    private void podChanged(Pod before, Pod pod, boolean removed) {
        if (removed || !pod.isActive()) {
            progressed = isOld(pod);
            String reason =
                    pod.status().reason().isEmpty() ? "" : " (" + pod.status().reason() + ")";
            String end = removed || !pod.isFinished()
                    ? "deleted"
                    : pod.phase() == Phase.SUCCEEDED ? "ended" : before.phase() == Phase.PENDING ? "refused" : "failed";
            repeat(Keys.qualified(Workloads.of(server, pod)), "a pod was made and " + end + reason);
        } else if (restarts(pod) > restarts(before)) {
            // A Job's restarts count towards its backoffLimit.
            progressed = pod.isControlledBy(Kind.JOB);
            restarted.add(pod.key());
            repeat(Keys.qualified(Workloads.of(server, pod)), "a container ended and was restarted");
        } else if (pod.isBound() && isOld(pod)) {
            movedOn.add(pod.key());
        }
    }

    private void cameOrWent(ApiObject object, boolean removed) {
        move(new Count(object.kind(), ""), removed ? FELL : ROSE);
        if (removed) {
            progressed = isOld(object);
            contents.remove(object.key());
            novel.remove(object.key());
            repeat(object.kind().toString(), "one was made and deleted");
        }
    }

    private void objectChanged(ApiObject before, ApiObject object) {
        if (before instanceof Unstructured old && object instanceof Unstructured fresh) {
            fresh.status().forEach((field, value) -> compare(old, fresh, field));
            old.status().forEach((field, value) -> compare(old, fresh, field));
        }
        Object was = content(before);
        Object content = content(object);
        if (!content.equals(was) && object.meta().creationTime() < start) {
            Set<Object> seen = contents.computeIfAbsent(object.key(), key -> new HashSet<>(List.of(was)));
            if (seen.add(content)) {
                novel.add(object.key());
            } else {
                novel.remove(object.key());
                repeat(Keys.qualified(object.key()), "it was changed back and forth");
            }
        }
    }

    /** A count that is zero is often left out. */
    private void compare(Unstructured before, Unstructured after, String field) {
        long was = before.status().get(field) instanceof Long number ? number : 0;
        long is = after.status().get(field) instanceof Long number ? number : 0;
        if (was != is && !field.equals("observedGeneration")) {
            move(new Count(after.key(), field), is > was ? ROSE : FELL);
        }
    }

    /** All but the status and what holds a time or a revision. */
    private static Object content(ApiObject object) {
        if (object instanceof Node node) {
            return List.of(
                    node.labels(),
                    node.isUnschedulable(),
                    node.taints().stream().map(Taint::key).toList());
        }
        Fields body = ((Unstructured) object).body();
        return List.of(object.labels(), body.without("status"));
    }

    private void move(Count count, int direction) {
        directions.merge(count, direction, (a, b) -> a | b);
    }

    private void repeat(String subject, String what) {
        repeats.merge(new Repeat(subject, what), 1, Integer::sum);
    }

    private boolean isOld(ApiObject object) {
        return loop.now() - object.meta().creationTime() >= WINDOW;
    }

    private static int restarts(Pod pod) {
        return Stream.concat(pod.status().initContainers().stream(), pod.status().containers().stream())
                .mapToInt(ContainerStatus::restartCount)
                .sum();
    }

    /** The busiest loops in words, if nothing but loops kept the cluster busy. */
    private Optional<String> describe(Metrics metrics) {
        List<Map.Entry<Repeat, Integer>> loops = repeats.entrySet().stream()
                .filter(repeat -> repeat.getValue() > 1)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList();
        if (loops.isEmpty() || hasProgressed(metrics)) {
            return Optional.empty();
        }
        return Optional.of("in the last " + Durations.format(loop.now() - start) + ", "
                + loops.stream()
                        .limit(LOOPS_NAMED)
                        .map(each -> each.getKey().subject() + ": "
                                + each.getKey().what() + " " + each.getValue() + " times")
                        .collect(Collectors.joining("; "))
                + (loops.size() > LOOPS_NAMED ? "; and " + (loops.size() - LOOPS_NAMED) + " more" : ""));
    }

    private boolean hasProgressed(Metrics metrics) {
        return progressed
                || !novel.isEmpty()
                || !restarted.containsAll(movedOn)
                || directions.containsValue(ROSE)
                || directions.containsValue(FELL)
                || loop.hasWork(firstTimer, loop.now() + LONGEST_BACKOFF)
                || server.list(Kind.POD).stream()
                        .anyMatch(
                                pod -> pod.meta().version() < firstEntry && metrics.steadyUntil(pod) != Times.FOREVER);
    }
}
