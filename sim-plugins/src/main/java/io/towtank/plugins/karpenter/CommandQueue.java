package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.api.Call;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Carries commands out: it taints the nodes, waits for their replacements, and deletes their NodeClaims. */
final class CommandQueue {
    private static final long TIMEOUT = 10 * Times.MINUTE;

    /** A command whose replacements are not all initialized. */
    private record Waiting(Command command, Set<String> replacements, Alarm timeout) {}

    private final Cluster cluster;
    private final ActorContext context;
    private final Provisioner provisioner;
    private final Map<String, Waiting> byReplacement = new HashMap<>();

    CommandQueue(Cluster cluster, Provisioner provisioner) {
        this.cluster = cluster;
        this.provisioner = provisioner;
        context = cluster.context;
    }

    /** Runs {@code started} once the nodes are tainted and the replacements are created. */
    void start(Command command, Runnable started) {
        String explanation = command.explain();
        String reason = command.reason().toString();
        long now = context.now();
        Call<?> last = null;
        for (Candidate candidate : command.candidates()) {
            StateNode node = candidate.node();
            node.inCommand = true;
            context.setCause(node.cause);
            context.note(Kind.NODE.key(node.name), () -> explanation);
            node.cause = context.cause();
            context.api().patch(Kind.NODE.key(node.name), current -> current.withTaint(KarpenterApi.DISRUPTED));
            last = context.api()
                    .patch(
                            candidate.claim().object(),
                            claim -> NodeClaim.with(claim, NodeClaim.DISRUPTION_REASON, reason, now));
        }
        cluster.markUnconsolidated();
        provisioner.record(command.plan());
        Set<String> replacements = new LinkedHashSet<>();
        for (ClaimOrder order : command.replacements()) {
            long cause = context.cause();
            last = provisioner.create(order).onSuccess(claim -> {
                replacements.add(claim.name());
                cluster.events.normal(claim.key(), "DisruptionLaunching", () -> "Launching NodeClaim: " + reason);
                cluster.events.normal(
                        claim.key(), "DisruptionWaitingReadiness", () -> "Waiting on readiness to continue disruption");
            });
            context.setCause(cause);
        }
        Objects.requireNonNull(last).then(reply -> {
            if (replacements.size() < command.replacements().size()) {
                undo(command, "a replacement could not be created");
            } else if (replacements.isEmpty()) {
                terminate(command);
            } else {
                await(command, replacements);
            }
            started.run();
        });
    }

    private void await(Command command, Set<String> replacements) {
        Alarm timeout = new Alarm(context, () -> {
            replacements.forEach(byReplacement::remove);
            undo(command, "its replacement was not initialized within 10m");
        });
        timeout.ringBy(context.now() + TIMEOUT);
        Waiting waiting = new Waiting(command, replacements, timeout);
        replacements.forEach(name -> byReplacement.put(name, waiting));
    }

    void nodeChanged(StateNode node) {
        Waiting waiting = byReplacement.get(node.name);
        NodeClaim claim = node.claim();
        if (waiting == null) {
            return;
        }
        if (claim == null || claim.object().isTerminating()) {
            waiting.timeout().cancel();
            waiting.replacements().forEach(byReplacement::remove);
            undo(waiting.command(), "its replacement " + node.name + " was deleted");
        } else if (claim.is(NodeClaim.INITIALIZED)) {
            byReplacement.remove(node.name);
            waiting.replacements().remove(node.name);
            if (waiting.replacements().isEmpty()) {
                waiting.timeout().cancel();
                terminate(waiting.command());
            }
        }
    }

    private void terminate(Command command) {
        DisruptionReason reason = command.reason();
        for (Candidate candidate : command.candidates()) {
            Unstructured claim = candidate.claim().object();
            context.because(candidate.node().cause, () -> {
                context.api().delete(claim);
                cluster.events.normal(
                        Kind.NODE.key(candidate.node().name),
                        "DisruptionTerminating",
                        () -> "Disrupting Node: " + reason);
                cluster.events.normal(claim.key(), "DisruptionTerminating", () -> "Disrupting NodeClaim: " + reason);
            });
        }
    }

    /** The next pass removes the taints. */
    private void undo(Command command, String why) {
        for (Candidate candidate : command.candidates()) {
            candidate.node().inCommand = false;
            context.because(
                    context.cause(),
                    () -> context.note(Kind.NODE.key(candidate.node().name), () -> "is no longer disrupted: " + why));
        }
        cluster.markUnconsolidated();
    }

    /** Frees the nodes of commands that were undone, or that an earlier run of Karpenter left behind. */
    void removeStaleTaints() {
        for (StateNode state : cluster.nodes()) {
            Node node = state.node();
            NodeClaim claim = state.claim();
            if (node != null
                    && claim != null
                    && !state.isDeleting()
                    && !node.isTerminating()
                    && node.hasTaint(KarpenterApi.DISRUPTED)) {
                context.api()
                        .patch(
                                node,
                                current -> current.isTerminating()
                                        ? current
                                        : current.withoutTaint(KarpenterApi.DISRUPTED));
                context.api().patch(claim.object(), current -> NodeClaim.without(current, NodeClaim.DISRUPTION_REASON));
            }
        }
    }
}
