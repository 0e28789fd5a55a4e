package io.towtank.plugins.controllers.disruption;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.controllers.shared.SelectedPods;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the status of each PodDisruptionBudget. The Eviction API counts {@code disruptionsAllowed} down and lists the pod
 * under {@code disruptedPods}; since this controller writes only over the version that it has read, and takes those
 * pods as lost, a late view cannot hand an allowance out twice.
 */
public final class DisruptionController {
    private static final Gap OWNERS =
            new Gap("budget-owners", "A budget of a dump selects pods whose owners are missing.");

    /** A pod that was allowed to go and is still not terminating after this long is counted as healthy again. */
    private static final long DELETION_TIMEOUT = 2 * Times.MINUTE;

    /** A small Go map is walked from a random one of this many slots, which its keys fill in order. */
    private static final int MAP_SLOTS = 8;

    private static final String ALLOWED = "DisruptionAllowed";

    private final ActorContext context;
    private final EventRecorder events;
    private final Kinds kinds;

    private final SelectedPods selected;
    private final WorkQueue<Key<?>> queue;
    private final Map<Key<?>, Budget> byKey = new HashMap<>();
    /** For each budget of a dump, the number of pods that the real controller expected. */
    private final Map<String, Integer> expectedInDump;

    /** How many pods there should be, or else why that is not known. */
    private record Expected(int pods, String problem) {
        static Expected unknown(String problem) {
            return new Expected(0, problem);
        }
    }

    private static final class Budget {
        final BudgetPods pods = new BudgetPods();
        final Selector selector;
        Unstructured object;
        boolean hasTimer;

        /** The last status that was counted without disrupted pods. */
        @Nullable
        Counted counted;

        Budget(Unstructured object) {
            this.object = object;
            this.selector = object.selector();
        }
    }

    /** A status, with all that it follows from. */
    private record Counted(Fields status, long generation, int healthy, int expected) {}

    private DisruptionController(ActorContext context, ApiClient client, Map<String, Integer> expectedInDump) {
        this.context = context;
        this.expectedInDump = expectedInDump;
        this.events = context.events("controllermanager");
        this.kinds = context.service(Kinds.class);
        this.selected = new SelectedPods(context, this::podChanged);
        this.queue = new WorkQueue<>(context, client, 1, this::sync);
    }

    public static Actor actor(ApiServer server, RateLimit limit) {
        Map<String, Integer> expectedInDump = new HashMap<>();
        for (Unstructured budget : server.list(Kind.POD_DISRUPTION_BUDGET)) {
            int expected = budget.status().integer("expectedPods", 0);
            if (expected > 0) {
                expectedInDump.put(budget.uid(), expected);
            }
        }
        return context -> {
            View<Unstructured> budgets = context.view(Kind.POD_DISRUPTION_BUDGET);
            DisruptionController controller = new DisruptionController(context, limit.connect(context), expectedInDump);
            budgets.onChange(controller::budgetChanged);
            controller.selected.start();
        };
    }

    private void budgetChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (after != null) {
            Key<Unstructured> key = after.key();
            queue.add(key);
            Budget budget = byKey.get(key);
            if (budget != null && budget.selector.equals(after.selector())) {
                budget.object = after;
            } else {
                Budget fresh = new Budget(after);
                fresh.hasTimer = budget != null && budget.hasTimer;
                byKey.put(key, fresh);
                selected.put(key, fresh.selector, fresh.pods::changed);
            }
        } else if (before != null) {
            selected.remove(before.key());
            byKey.remove(before.key());
            queue.cancelLater(before.key());
        }
    }

    /**
     * As upstream, a pod's change syncs only one of the budgets that select it now, and leaves the others stale. It is the
     * first in the order of a map, which is mostly the oldest.
     */
    private void podChanged(Pod pod, List<Key<?>> selecting) {
        if (selecting.isEmpty()) {
            return;
        }
        int slot = selecting.size() == 1 ? 0 : context.random().nextInt(Math.max(MAP_SLOTS, selecting.size()));
        Key<?> chosen = selecting.get(slot < selecting.size() ? slot : 0);
        if (selecting.size() > 1) {
            Key<Pod> key = pod.key();
            events.warning(
                    key,
                    "MultiplePodDisruptionBudgets",
                    () -> "Pod \"" + key.namespace() + "\"/\"" + key.name()
                            + "\" matches multiple PodDisruptionBudgets.  Chose \"" + chosen.name()
                            + "\" arbitrarily.");
        }
        queue.add(chosen);
    }

    private void sync(Key<?> key, ApiClient api) {
        Budget state = byKey.get(key);
        if (state == null) {
            return;
        }
        if (state.hasTimer) {
            state.hasTimer = false;
            queue.cancelLater(key);
        }
        Unstructured budget = state.object;
        BudgetPods counts = state.pods;
        if (counts.pods() == 0
                && (budget.status().number("observedGeneration", 0)
                                != budget.meta().generation()
                        || budget.status().number("currentHealthy", 0) > 0)) {
            events.normal(key, "NoPods", () -> "No matching pods found");
        }
        Fields spec = budget.spec();
        Object least = spec.get("minAvailable");
        Object most = spec.get("maxUnavailable");
        boolean needsScale = most != null || least instanceof String;
        Expected expected =
                needsScale ? sumOfScales(budget, counts) : new Expected(least == null ? 0 : counts.pods(), "");
        Fields status;
        if (expected.problem().isEmpty()) {
            int pods = expected.pods();
            Counted last = state.counted;
            if (last != null
                    && last.healthy() == counts.healthy()
                    && last.expected() == pods
                    && last.generation() == budget.meta().generation()
                    && last.status().equals(budget.status())) {
                return;
            }
            int desired = most != null
                    ? Math.max(
                            0, pods - IntOrPercent.of(spec, "maxUnavailable", 0).roundedUp(pods))
                    : IntOrPercent.of(spec, "minAvailable", 0).roundedUp(pods);
            status = counted(state, pods, desired);
            state.counted = status.has("disruptedPods")
                    ? null
                    : new Counted(status, budget.meta().generation(), counts.healthy(), pods);
        } else {
            Condition failed = Condition.of(ALLOWED, false, "SyncFailed", expected.problem(), context.now());
            status = budget.conditions().with(failed).into(budget.status().with("disruptionsAllowed", 0));
        }
        if (!status.equals(budget.status())) {
            complain(key, expected.problem(), needsScale ? counts.unmanaged() : 0);
            api.update(budget.withStatus(status));
        }
    }

    private void complain(Key<?> key, String problem, int unmanaged) {
        if (!problem.isEmpty()) {
            events.warning(
                    key,
                    "CalculateExpectedPodCountFailed",
                    () -> "Failed to calculate the number of expected pods: " + problem);
        } else if (unmanaged > 0) {
            events.warning(
                    key,
                    "UnmanagedPods",
                    () -> "Pods selected by this PodDisruptionBudget were found to be unmanaged. As a result, the"
                            + " status of the PDB cannot be calculated correctly, which may result in undefined"
                            + " behavior.");
        }
    }

    private Fields counted(Budget state, int expected, int desired) {
        Unstructured budget = state.object;
        int healthy = state.pods.healthy();
        Fields listed = budget.status().object("disruptedPods");
        Fields.Builder disrupted = Fields.builder();
        for (String name : listed.keys()) {
            Pod pod = context.view(Kind.POD).get(Kind.POD.key(budget.namespace(), name));
            if (pod == null || pod.isTerminating() || !budget.selector().matches(pod.labels())) {
                continue;
            }
            long since = listed.time(name);
            if (since + DELETION_TIMEOUT > context.now()) {
                disrupted.putTime(name, since);
                healthy -= pod.isReady() ? 1 : 0;
                state.hasTimer = true;
                queue.addAt(budget.key(), since + DELETION_TIMEOUT);
            }
        }
        int allowed = expected <= 0 ? 0 : Math.max(0, healthy - desired);
        long generation = budget.meta().generation();
        Condition condition = new Condition(
                ALLOWED,
                allowed > 0 ? "True" : "False",
                allowed > 0 ? "SufficientPods" : "InsufficientPods",
                "",
                context.now(),
                Fields.of("observedGeneration", generation));
        return budget.conditions()
                .with(condition)
                .into(
                        Fields.builder()
                                .put("observedGeneration", generation)
                                .putUnlessZero("disruptedPods", disrupted.build())
                                .put("disruptionsAllowed", allowed)
                                .put("currentHealthy", healthy)
                                .put("desiredHealthy", desired)
                                .put("expectedPods", expected)
                                .build(),
                        budget.status());
    }

    /** The ReplicaSets of one Deployment count once, at the Deployment's size. */
    private Expected sumOfScales(Unstructured budget, BudgetPods counts) {
        Set<String> counted = counts.controllers().size() > 1 ? new HashSet<>() : null;
        int sum = 0;
        for (Owner owner : counts.controllers()) {
            Scalable scalable = kinds.scale(owner.apiVersion(), owner.kind());
            if (scalable == null) {
                return withoutScale(budget, owner);
            }
            Unstructured workload = find(scalable.kind(), budget.namespace(), owner);
            Owner above = workload == null ? null : workload.meta().controller();
            if (above != null && owner.is(Kind.REPLICA_SET) && above.is(Kind.DEPLOYMENT)) {
                workload = find(Kind.DEPLOYMENT, budget.namespace(), above);
            }
            if (workload == null) {
                return withoutOwner(budget, owner);
            }
            sum += counted == null || counted.add(workload.uid()) ? scalable.replicas(workload) : 0;
        }
        return new Expected(sum, "");
    }

    private Expected withoutScale(Unstructured budget, Owner owner) {
        Kind<?> kind = Kind.namespaced(owner.apiVersion(), owner.kind());
        return Kind.builtIn().contains(kind) || !expectedInDump.containsKey(budget.uid())
                ? Expected.unknown(kind + " does not implement the scale subresource")
                : withoutOwner(budget, owner);
    }

    private Expected withoutOwner(Unstructured budget, Owner owner) {
        Integer given = expectedInDump.get(budget.uid());
        if (given != null) {
            context.report(OWNERS.about(
                            budget.key(),
                            "it selects pods whose owners are missing, so it keeps the"
                                    + " expectedPods that it was given")
                    .affectingAll());
            return new Expected(given, "");
        }
        Pod example = selected.of(budget.key()).stream()
                .filter(pod -> owner.equals(pod.meta().controller()))
                .findFirst()
                .orElseThrow();
        return Expected.unknown("found no controllers for pod \"" + example.name() + "\"");
    }

    private @Nullable Unstructured find(Kind<Unstructured> kind, String namespace, Owner owner) {
        Unstructured found = context.view(kind).get(kind.key(namespace, owner.name()));
        return found != null && found.uid().equals(owner.uid()) ? found : null;
    }
}
