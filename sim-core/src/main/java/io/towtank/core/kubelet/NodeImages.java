package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Fields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The images on one node, and its queue of pulls. */
final class NodeImages {
    private static final class Pull {
        final String image;
        final long duration;
        final boolean fails;
        final Consumer<Boolean> then;
        final long cause;

        @Nullable
        Timer timer;

        Pull(String image, long duration, boolean fails, Consumer<Boolean> then, long cause) {
            this.image = image;
            this.duration = duration;
            this.fails = fails;
            this.then = then;
            this.cause = cause;
        }
    }

    /** The images in a node's status. */
    private record Listed(Set<String> names) {
        static Listed of(Fields status) {
            return new Listed(status.objects("images").stream()
                    .flatMap(image -> image.strings("names").stream())
                    .map(NodeImages::canonical)
                    .collect(Collectors.toSet()));
        }
    }

    private final Kubelet kubelet;
    private final Set<String> pulled = new HashSet<>();
    private final Deque<Pull> queue = new ArrayDeque<>();
    private final List<Pull> active = new ArrayList<>();
    private final Map<String, Set<ContainerRun>> awaited = new HashMap<>();

    NodeImages(Kubelet kubelet) {
        this.kubelet = kubelet;
    }

    /** Gives one name to {@code nginx}, {@code nginx:latest} and {@code docker.io/library/nginx:latest}. */
    private static String canonical(String image) {
        String name = image.replaceFirst("^((index\\.)?docker\\.io/)?(library/)?", "");
        if (name.contains("@")) {
            return name.replaceFirst(":[^:/@]+@", "@");
        }
        return name.lastIndexOf(':') > name.lastIndexOf('/') ? name : name + ":latest";
    }

    boolean has(String image) {
        String name = canonical(image);
        return pulled.contains(name)
                || kubelet.node()
                        .status()
                        .decoded(Listed.class, Listed::of)
                        .names()
                        .contains(name);
    }

    /** Other pulls of that image end at once, and the containers that wait for it find it at their next try. */
    void add(String image) {
        String name = canonical(image);
        if (pulled.add(name)) {
            for (Pull pull : active) {
                if (!pull.fails && canonical(pull.image).equals(name)) {
                    endAfter(pull, 0);
                }
            }
            awaited.getOrDefault(name, Set.of()).forEach(container -> container.creation.retrySoon());
            awaited.remove(name);
        }
    }

    void await(String image, ContainerRun container) {
        awaited.computeIfAbsent(canonical(image), name -> new LinkedHashSet<>()).add(container);
    }

    void forget(PodWorker worker) {
        awaited.values().removeIf(waiting -> waiting.removeIf(each -> each.worker.equals(worker)) && waiting.isEmpty());
    }

    /** Whether a new pull would have to wait for its turn. */
    boolean isBusy() {
        return active.size() >= kubelet.config().parallelPulls;
    }

    /** The number of pulls that a new one would wait behind. */
    int ahead() {
        return isBusy() ? active.size() + queue.size() : 0;
    }

    /** Queues a pull, and later tells whether it succeeded. */
    void pull(String image, long duration, boolean fails, Consumer<Boolean> then) {
        queue.addLast(new Pull(image, duration, fails, then, kubelet.context().cause()));
        startNext();
    }

    private void startNext() {
        while (!isBusy() && !queue.isEmpty()) {
            Pull pull = queue.removeFirst();
            active.add(pull);
            endAfter(pull, !pull.fails && has(pull.image) ? 0 : pull.duration);
        }
    }

    private void endAfter(Pull pull, long delay) {
        if (pull.timer != null) {
            pull.timer.cancel();
        }
        ActorContext context = kubelet.context();
        pull.timer = context.after(delay, () -> {
            context.setCause(pull.cause);
            active.remove(pull);
            if (!pull.fails) {
                add(pull.image);
            }
            startNext();
            pull.then.accept(!pull.fails);
        });
    }

    /** The pulls of a kubelet end with it, and the images stay. */
    void abortPulls() {
        for (Pull pull : active) {
            if (pull.timer != null) {
                pull.timer.cancel();
            }
        }
        active.clear();
        queue.clear();
    }
}
