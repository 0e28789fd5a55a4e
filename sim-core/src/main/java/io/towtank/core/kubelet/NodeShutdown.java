package io.towtank.core.kubelet;

import io.towtank.core.engine.Timer;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A graceful node shutdown: the pods stop in groups, from the lowest priority up, and then the power goes. */
final class NodeShutdown {
    /** The time that the system takes to go down, in which the last statuses reach the API. */
    private static final long POWER_OFF = Times.SECOND;

    /** The pods from that priority up to the next group's, and the time that they get. */
    record Group(int priority, long graceSeconds) {}

    private final Kubelet kubelet;
    private final List<Group> groups;
    private final Runnable powerOff;
    private int current = -1;
    private int running;
    private @Nullable Timer timer;

    NodeShutdown(Kubelet kubelet, Runnable powerOff) {
        this.kubelet = kubelet;
        this.groups = kubelet.config().shutdownGroups;
        this.powerOff = powerOff;
    }

    /** Reads the fields of a {@code KubeletConfiguration}. There are no groups if graceful shutdown is off. */
    static List<Group> groups(Function<String, Input> field) {
        long whole = field.apply("shutdownGracePeriod").or(0L, Input::duration) / Times.SECOND;
        Input criticalField = field.apply("shutdownGracePeriodCriticalPods");
        long critical = criticalField.or(0L, Input::duration) / Times.SECOND;
        Input byPriority = field.apply("shutdownGracePeriodByPodPriority");
        if (critical > whole) {
            throw criticalField.error("must not be longer than shutdownGracePeriod");
        } else if (whole > 0 && !byPriority.elements().isEmpty()) {
            throw byPriority.error("cannot be set together with shutdownGracePeriod");
        } else if (whole > 0) {
            return List.of(new Group(0, whole - critical), new Group(PodSpec.CRITICAL_PRIORITY, critical));
        }
        List<Group> groups = new ArrayList<>();
        for (Input entry : byPriority.elements()) {
            entry.only("priority", "shutdownGracePeriodSeconds");
            groups.add(new Group(
                    entry.get("priority").or(0, value -> value.integer(Integer.MIN_VALUE, Integer.MAX_VALUE)),
                    entry.get("shutdownGracePeriodSeconds").or(0, value -> value.integer(0, Integer.MAX_VALUE))));
        }
        groups.sort(Comparator.comparingInt(Group::priority));
        return groups.stream().allMatch(group -> group.graceSeconds() == 0) ? List.of() : groups;
    }

    /** Stops the next group that has pods. A static pod runs on until the power goes, and returns with it. */
    void stopNextGroup() {
        cancelTimer();
        int index = ++current;
        if (index == groups.size()) {
            timer = kubelet.context().after(POWER_OFF, powerOff);
            return;
        }
        long grace = groups.get(index).graceSeconds();
        List<PodWorker> members = kubelet.workers().stream()
                .filter(worker -> !worker.isStatic && groupOf(worker) == index)
                .toList();
        running = members.size() + 1;
        timer = kubelet.context().after(Times.seconds(grace), this::stopNextGroup);
        for (PodWorker worker : members) {
            worker.stop(Math.min(grace, worker.pod().spec().gracePeriodSeconds()), StopReason.SHUTDOWN);
            worker.afterEnd(() -> countDown(index));
        }
        countDown(index);
    }

    private void countDown(int index) {
        if (index == current && --running == 0) {
            stopNextGroup();
        }
    }

    private int groupOf(PodWorker worker) {
        int index = groups.size() - 1;
        while (index > 0 && groups.get(index).priority() > worker.pod().spec().priority()) {
            index--;
        }
        return index;
    }

    /** The machine has gone down, or has been started again, before the shutdown was through. */
    void abort() {
        cancelTimer();
        current = groups.size();
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
        }
    }
}
