package io.towtank.plugins.scheduler;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PostFilterPlugin;
import io.towtank.core.scheduler.PostFilterResult;
import io.towtank.core.scheduler.PreEnqueuePlugin;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.WaitingPod;
import io.towtank.core.text.RejectionTally;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes room for a pod by deleting pods of lower priority. The deletions go on while other pods are scheduled. */
final class DefaultPreemption implements PostFilterPlugin, PreEnqueuePlugin {
    private static final String REASON = "PreemptionByScheduler";
    private static final PostFilterResult NEVER =
            PostFilterResult.pass("preemption: not eligible due to preemptionPolicy=Never.");
    private static final PostFilterResult VICTIMS_TERMINATING =
            PostFilterResult.pass("preemption: not eligible due to a terminating pod on the nominated node.");
    private static final Rejection NOT_HELPFUL = Rejection.unresolvable("Preemption is not helpful for scheduling");

    private final Args args;
    private final Handle handle;
    private final VictimSearch search;
    private final Set<Key<Pod>> preempting = new HashSet<>();
    private @Nullable CachedFailure lastFailure;
    private @Nullable NoVictims lastNoVictims;

    record Args(Optional<Integer> minCandidateNodesPercentage, Optional<Integer> minCandidateNodesAbsolute) {
        Args {
            int percentage = minCandidateNodesPercentage.orElse(10);
            int absolute = minCandidateNodesAbsolute.orElse(100);
            if (percentage < 0 || percentage > 100 || absolute < 0 || (percentage == 0 && absolute == 0)) {
                throw new IllegalArgumentException(
                        "minCandidateNodesPercentage must lie between 0 and 100, minCandidateNodesAbsolute must not be"
                                + " negative, and they must not both be 0");
            }
        }

        int candidatesAmong(int nodes) {
            return Math.max(
                    nodes * minCandidateNodesPercentage.orElse(10) / 100, minCandidateNodesAbsolute.orElse(100));
        }
    }

    private record NoVictims(int resolvable, int nodes, PostFilterResult result) {}

    private record CachedFailure(FailedAttempt attempt, PostFilterResult result) {}

    DefaultPreemption(Args args, Handle handle) {
        this.args = args;
        this.handle = handle;
        search = new VictimSearch(handle);
    }

    /** A pod is not tried again while its victims are being deleted. */
    @Override
    public boolean admits(Pod pod) {
        return preempting.isEmpty() || !preempting.contains(pod.key());
    }

    @Override
    public void hints(Hints hints) {
        // Any freed room ends the gating, so the pod need not also wait for a hint of the plugins that rejected it.
        hints.on(Kind.POD, (before, after) -> Hints.freesRoom(before, after) ? Hints.ALL : Hints.NONE);
    }

    @Override
    public PostFilterResult postFilter(FailedAttempt attempt) {
        if (attempt.pod().specFields().string("preemptionPolicy", "").equals("Never")) {
            return NEVER;
        }
        if (awaitsVictims(attempt)) {
            return VICTIMS_TERMINATING;
        }
        // The offset is drawn even if the result is cached, so that caching changes no later random number.
        long randomOffset = handle.context().random().nextLong() >>> 1;
        if (lastFailure != null && attempt.repeats(lastFailure.attempt())) {
            return lastFailure.result();
        }
        if (!Priorities.of(handle.cluster()).hasAnyBelow(attempt.pod().spec().priority())) {
            return noVictims(attempt.resolvableCount(), handle.cluster().size());
        }
        List<NodeInfo> nodes = attempt.resolvableNodes();
        List<Candidate> best = bestCandidates(attempt, nodes, randomOffset);
        if (best.isEmpty()) {
            RejectionTally tally = new RejectionTally();
            tally.add(NOT_HELPFUL.reasons(), handle.cluster().size() - nodes.size());
            nodes.forEach(node -> tally.add(search.rejectionOn(node, attempt).reasons(), 1));
            lastFailure =
                    new CachedFailure(attempt, noNode(tally, handle.cluster().size()));
            return lastFailure.result();
        }
        Candidate chosen = handle.context().random().pick(best);
        preempt(attempt.pod(), chosen);
        return PostFilterResult.nominate(
                chosen.node().name(), chosen.victims().stream().map(Pod::key).toList());
    }

    private PostFilterResult noVictims(int resolvable, int nodes) {
        if (lastNoVictims == null || lastNoVictims.resolvable() != resolvable || lastNoVictims.nodes() != nodes) {
            RejectionTally tally = new RejectionTally();
            tally.add(NOT_HELPFUL.reasons(), nodes - resolvable);
            tally.add(VictimSearch.NO_VICTIMS.reasons(), resolvable);
            lastNoVictims = new NoVictims(resolvable, nodes, noNode(tally, nodes));
        }
        return lastNoVictims.result();
    }

    private static PostFilterResult noNode(RejectionTally tally, int nodes) {
        return PostFilterResult.noNode("preemption: " + tally.message(nodes));
    }

    private static boolean awaitsVictims(FailedAttempt attempt) {
        NodeInfo node = attempt.nominatedNode();
        if (node == null || !attempt.rejectionOf(node).isResolvable()) {
            return false;
        }
        for (Pod other : node.pods()) {
            Condition target = other.status().conditions().get(Condition.DISRUPTION_TARGET);
            if (other.isTerminating()
                    && other.spec().priority() < attempt.pod().spec().priority()
                    && target != null
                    && target.isTrue()
                    && target.reason().equals(REASON)) {
                return true;
            }
        }
        return false;
    }

    /** Looks at nodes from a random one on, until there are enough candidates and one of them violates no budget. */
    private List<Candidate> bestCandidates(FailedAttempt attempt, List<NodeInfo> nodes, long randomOffset) {
        int wanted = Math.max(1, args.candidatesAmong(nodes.size()));
        search.begin(attempt);
        List<Candidate> best = new ArrayList<>();
        int nonViolating = 0;
        int violating = 0;
        int position = nodes.isEmpty() ? 0 : (int) (randomOffset % nodes.size());
        for (int i = 0; i < nodes.size() && (nonViolating == 0 || nonViolating + violating < wanted); i++) {
            Candidate candidate = search.candidateOn(nodes.get(position), attempt, violating >= wanted);
            position = position + 1 == nodes.size() ? 0 : position + 1;
            if (candidate != null && (candidate.pdbViolations() == 0 || violating < wanted)) {
                nonViolating += candidate.pdbViolations() == 0 ? 1 : 0;
                violating += candidate.pdbViolations() == 0 ? 0 : 1;
                int order = best.isEmpty() ? 0 : candidate.compareTo(best.get(0));
                if (order < 0) {
                    best.clear();
                }
                if (order <= 0) {
                    best.add(candidate);
                }
            }
        }
        return best;
    }

    private void preempt(Pod pod, Candidate chosen) {
        String node = chosen.node().name();
        List<Key<Pod>> names = chosen.victims().stream().map(Pod::key).toList();
        handle.context()
                .note(
                        pod.key(),
                        () -> "preempts "
                                + String.join(
                                        ", ", names.stream().map(Key::toString).toList()) + " on " + node);
        preempting.add(pod.key());
        // Lower-priority pods that are nominated to this node may no longer fit, so they lose their nomination.
        for (Pod nominated : chosen.node().nominatedPods()) {
            if (nominated.spec().priority() < pod.spec().priority()) {
                handle.api()
                        .patch(
                                nominated,
                                current -> current.withStatus(current.status().withNominatedNodeName("")));
            }
        }
        List<Pod> victims = chosen.victims();
        int[] unfinished = {victims.size()};
        Runnable oneDone = () -> {
            // Upstream lifts the gate before it deletes the last victim, so that this deletion wakes the pod.
            if (--unfinished[0] == 0) {
                preempting.remove(pod.key());
                remove(victims.get(victims.size() - 1), pod, node, deleted -> {
                    if (!deleted) {
                        handle.activate(pod);
                    }
                });
            }
        };
        // The deletions start once the pod is in the unschedulable pool, or it could miss a victim's deletion.
        handle.context().after(0, () -> {
            victims.subList(0, victims.size() - 1)
                    .forEach(victim -> remove(victim, pod, node, deleted -> oneDone.run()));
            oneDone.run();
        });
    }

    private void remove(Pod victim, Pod preemptor, String node, Consumer<Boolean> done) {
        String message = "Preempted by pod " + preemptor.uid() + " on node " + node;
        for (WaitingPod waiting : handle.waitingPods()) {
            if (waiting.pod().key().equals(victim.key())) {
                waiting.reject("preempted");
                handle.events().normal(victim.key(), "Preempted", () -> message);
                done.accept(true);
                return;
            }
        }
        Condition target = Condition.of(
                Condition.DISRUPTION_TARGET,
                true,
                REASON,
                preemptor.spec().schedulerName() + ": preempting to accommodate a higher priority pod",
                handle.context().now());
        handle.api().patch(victim, current -> current.withCondition(target)).then(patched -> {
            if (!patched.isOk()) {
                done.accept(false);
                return;
            }
            handle.api().delete(victim).then(deleted -> {
                if (deleted.isOk()) {
                    handle.events().normal(victim.key(), "Preempted", () -> message);
                }
                done.accept(deleted.isOk());
            });
        });
    }
}
