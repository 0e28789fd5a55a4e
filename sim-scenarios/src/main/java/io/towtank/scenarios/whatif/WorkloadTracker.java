package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tracks the serving pods of one workload or Service from the moment of a loss. */
final class WorkloadTracker {
    final Key<?> key;
    final Account account;
    /** Its active pods before the loss, those that served first. */
    final List<Pod> pods;

    final int before;
    /** Whether it wanted pods before the loss, and none served. A Job may be between two pods. */
    final boolean wasDown;

    int lowest;
    /** Whether the loss took one of its pods, or made the cluster preempt or evict one. */
    boolean affected;
    /** How long after the loss it last came to have as many pods as it needs. */
    Duration recoveredAfter = Duration.ZERO;
    /** The message of its Job, if that has failed since the loss. */
    @Nullable
    String failure;

    private final @Nullable ApiObject object;
    private final Duration earlierDowntime;
    private boolean hadNeededPods = true;

    private WorkloadTracker(Simulation cluster, Account account) {
        this.key = account.key();
        this.account = account;
        this.pods = cluster.availability().podsOf(key).stream()
                .filter(Pod::isActive)
                .sorted(Comparator.comparing(pod -> !cluster.availability().serves(pod)))
                .toList();
        this.before = account.serving();
        this.wasDown = account.wanted() > 0 && before == 0 && (account.isDown() || !account.hasServed() || !isBatch());
        this.lowest = before;
        this.object = cluster.server().get(key);
        this.earlierDowntime = account.downtime();
    }

    /** One for each workload and Service that wants or has pods now. */
    static List<WorkloadTracker> allIn(Simulation cluster) {
        return cluster.availability().accounts().stream()
                .filter(account -> account.wanted() > 0 || account.serving() > 0)
                .map(account -> new WorkloadTracker(cluster, account))
                .toList();
    }

    static boolean isTiedToNode(Pod pod) {
        return pod.isMirror() || pod.isControlledBy(Kind.DAEMON_SET);
    }

    boolean isService() {
        return key.kind().equals(Kind.SERVICE);
    }

    boolean isBatch() {
        return key.kind().equals(Kind.JOB) || key.kind().equals(Kind.CRON_JOB);
    }

    boolean canMove() {
        return !isService() && !key.kind().equals(Kind.DAEMON_SET) && !(object instanceof Pod pod && pod.isMirror());
    }

    /** The labels of its pods, or else of their template, over its own. */
    Labels labels() {
        Fields.Builder all = Fields.builder()
                .putAll(object == null ? Fields.EMPTY : object.labels().toFields());
        if (!pods.isEmpty()) {
            all.putAll(pods.get(0).labels().toFields());
        } else if (object instanceof Unstructured workload) {
            all.putAll(workload.spec().object("template").object("metadata").object("labels"));
        }
        return Labels.of(all.build());
    }

    /** As many pods as it had, unless it has been scaled down or has done its work. */
    int needed() {
        boolean knowsItsSize = object instanceof Unstructured workload
                && (isBatch() || workload.spec().has("replicas"));
        return failure == null && (knowsItsSize || !affected) ? Math.min(before, account.wanted()) : before;
    }

    boolean hasNeededPods() {
        return account.serving() >= needed();
    }

    Duration downtime() {
        return account.downtime().minus(earlierDowntime);
    }

    void follow(Duration sinceLoss) {
        if (!hasNeededPods()) {
            lowest = Math.min(lowest, account.serving());
        }
        recoveredAfter = hadNeededPods ? recoveredAfter : sinceLoss;
        hadNeededPods = hasNeededPods();
    }
}
