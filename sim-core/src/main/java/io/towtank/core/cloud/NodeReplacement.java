package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.NodeDrain;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rolling replacement of the nodes that a group had when it began. */
public final class NodeReplacement {
    /** The replacement of one machine. With surge the new one comes first, and otherwise last. */
    private static final class Swap {
        final VirtualMachine old;
        final boolean surges;
        /** The journal entry that its next step answers. */
        long cause;

        @Nullable
        VirtualMachine fresh;

        @Nullable
        NodeDrain drain;
        /** Why a pod can never be evicted. */
        @Nullable
        String refusal;

        Swap(VirtualMachine old, boolean surges, long cause) {
            this.cause = cause;
            this.old = old;
            this.surges = surges;
        }
    }

    private final VirtualMachines machines;
    private final GroupRepair repair;
    private final ActorContext context;
    private final InstanceGroup pool;
    private final int maxSurge;
    private final int maxUnavailable;
    private final Deque<VirtualMachine> waiting;
    private final List<Swap> swaps = new ArrayList<>();
    private final long cause;

    NodeReplacement(
            VirtualMachines machines, GroupRepair repair, InstanceGroup pool, int maxSurge, int maxUnavailable) {
        if (maxSurge < 0 || maxUnavailable < 0 || (maxSurge == 0 && maxUnavailable == 0)) {
            throw new BadInputException("maxSurge and maxUnavailable must not be negative, and not both be 0");
        }
        this.machines = machines;
        this.repair = repair;
        this.context = machines.context;
        this.pool = pool;
        this.maxSurge = maxSurge;
        this.maxUnavailable = maxUnavailable;
        this.cause = context.cause();
        waiting = new ArrayDeque<>(pool.vms.values());
        waiting.removeIf(vm -> !vm.registered);
    }

    public boolean isDone() {
        return waiting.isEmpty() && swaps.isEmpty();
    }

    /** The first node that it is busy with, and what that waits for; empty once it is done. */
    public Optional<String> obstacle() {
        return swaps.stream().findFirst().map(this::obstacleOf);
    }

    private String obstacleOf(Swap swap) {
        VirtualMachine fresh = swap.fresh;
        String node = "node " + swap.old.name + ": ";
        if (swap.refusal != null) {
            return node + swap.refusal;
        }
        if (fresh == null || (swap.surges && swap.drain != null)) {
            return Objects.requireNonNull(swap.drain).obstacle().orElse(node + "it is being drained");
        }
        if (!fresh.registered) {
            return node
                    + (fresh.startedAt == Times.NEVER
                            ? "the cloud has no machine to replace it"
                            : fresh.name + " has not registered");
        }
        return node
                + (machines.has(fresh)
                        ? fresh.name + " is not Ready"
                        : fresh.name + " was deleted before it was Ready");
    }

    /** Takes every step that the nodes now allow. */
    void advance() {
        swaps.removeIf(this::proceed);
        while (!waiting.isEmpty() && swaps.size() < (long) maxSurge + maxUnavailable) {
            VirtualMachine old = waiting.remove();
            if (machines.has(old) && !old.isReplaced) {
                old.isReplaced = true;
                Swap swap =
                        new Swap(old, swaps.stream().filter(each -> each.surges).count() < maxSurge, cause);
                swaps.add(swap);
                proceed(swap);
            }
        }
    }

    /** Returns whether the swap is over. */
    private boolean proceed(Swap swap) {
        boolean oldIsGone = !machines.has(swap.old);
        if (swap.fresh == null && (swap.surges || oldIsGone)) {
            context.because(swap.cause, () -> swap.fresh = repair.replace(pool, swap.old));
        }
        while (swap.fresh != null && swap.fresh.successor != null) {
            swap.fresh = swap.fresh.successor;
        }
        Node fresh = swap.fresh == null ? null : machines.server.get(swap.fresh.node.key());
        boolean freshIsReady = fresh != null && fresh.isReady() && !fresh.hasTaint(VirtualMachines.NOT_READY);
        if (!oldIsGone && swap.drain == null && (freshIsReady || !swap.surges)) {
            context.because(fresh == null ? swap.cause : fresh.meta().version(), () -> drain(swap));
        }
        return oldIsGone && (freshIsReady || (swap.surges && swap.drain != null));
    }

    private void drain(Swap swap) {
        VirtualMachine old = swap.old;
        if (machines.server.get(old.node.key()) == null) {
            return;
        }
        context.note(old.node.key(), () -> "is drained, as the nodes of the group " + pool.name + " are replaced");
        NodeDrain drain = new NodeDrain(List.of(old.name), (node, pods) -> true, refusal -> swap.refusal = refusal);
        swap.drain = drain;
        drain.whenDone(() -> context.after(0, () -> {
            if (swap.refusal == null && machines.has(old)) {
                context.note(old.node.key(), () -> "is empty, and the cloud deletes its machine");
                swap.cause = context.cause();
                machines.terminate(old.name);
            }
        }));
        drain.start(machines.server, context);
    }
}
