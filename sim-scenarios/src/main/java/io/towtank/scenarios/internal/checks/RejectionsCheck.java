package io.towtank.scenarios.internal.checks;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.internal.targets.Roster;
import java.util.Optional;

/** {@code rejections}: that many pods so far were refused by their kubelet. One that is deleted since still counts. */
record RejectionsCheck(Filter<Pod> filter, Count count) implements Check {
    /** The reasons are many, and other failures share some. Every kubelet begins the message so. */
    private static final String REJECTED = "Pod was rejected: ";

    static Check read(Input check) {
        Input pods = check.only("rejections", "count")
                .get("rejections")
                .only("selector", "namespace", "name", "node", "reason");
        Filter<Pod> filter = Filter.<Pod>identity(pods)
                .equal(pods, "node", Pod::nodeName)
                .equal(pods, "reason", pod -> pod.status().reason());
        return new RejectionsCheck(filter, Count.read(check.get("count")));
    }

    @Override
    public String expected() {
        return count.of("pod") + " rejected by a kubelet" + filter.describe();
    }

    @Override
    public Probe probe(Roster roster) {
        return new Occurrences(count) {
            @Override
            public boolean observe(Entry entry) {
                return entry instanceof Change change
                        && change.before() instanceof Pod before
                        && change.object() instanceof Pod pod
                        && isRejected(pod)
                        && !isRejected(before)
                        && filter.matches(pod)
                        && add(pod, pod.name() + ": " + pod.status().reason());
            }

            @Override
            public Optional<String> doubt() {
                return roster.simulation().isRunning("kubelet")
                        ? Optional.empty()
                        : Optional.of("rejections are counted, but the kubelet is not running");
            }
        };
    }

    private static boolean isRejected(Pod pod) {
        return pod.status().message().startsWith(REJECTED);
    }
}
