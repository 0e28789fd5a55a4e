package io.towtank.plugins.rollouts;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds each Rollout's template and its ReplicaSet, and hands the rest of the sync to its strategy. */
final class RolloutController implements ControlLoop.Controller<Unstructured, RolloutMemory> {
    private static final SyncOptions OPTIONS = new SyncOptions(new RateLimit(40, 80), 10);

    private final ActorContext context;
    private final ControlLoop<Unstructured, RolloutMemory> loop;
    private final Restarter restarter;

    /** The Rollouts that have read each Service or workload. */
    private final Map<Key<?>, Set<Key<Unstructured>>> readers = new HashMap<>();

    private final Map<Kind<Unstructured>, View<Unstructured>> views = new HashMap<>();

    private RolloutController(ActorContext context) {
        this.context = context;
        this.loop = new ControlLoop<>(context, OPTIONS, RolloutRules.KIND, Kind.REPLICA_SET, this);
        this.restarter = new Restarter(context);
        viewOf(Kind.SERVICE);
    }

    static void start(ActorContext context) {
        new RolloutController(context).loop.start();
    }

    @Override
    public RolloutMemory newDependents() {
        return new RolloutMemory();
    }

    @Override
    public void sync(Sync sync, RolloutMemory memory) {
        Unstructured rollout = sync.owner();
        if (rollout.isTerminating()
                || memory.serviceWrite > viewOf(Kind.SERVICE).version()) {
            return;
        }
        Unstructured source = sourceOf(rollout, memory);
        if (source == null) {
            return;
        }
        Fields given = source.kind().name().equals("PodTemplate") ? source.body() : source.spec();
        Fields selector = (rollout.spec().has("selector") ? rollout.spec() : given).object("selector");
        PodTemplate template = withDefaults(given.object("template"));
        Unstructured workload = source.key().equals(rollout.key()) ? null : source;
        memory.see(rollout, template, workload == null ? 0 : workload.meta().generation());

        List<RevisionSet> sets = new ArrayList<>();
        memory.members().forEach(set -> sets.add(new RevisionSet(set)));
        sets.sort(Comparator.comparingLong(RevisionSet::created).thenComparing(member -> member.set.name()));
        RevisionSet current = sets.stream()
                .filter(member -> memory.runs(member, template))
                .findFirst()
                .orElse(null);
        if (current == null) {
            RolloutSets.create(sync, sets, template, selector);
            return;
        }
        RolloutSync rolloutSync = new RolloutSync(
                sync,
                new RolloutSets(sync, sets, current),
                new ServiceSelectors(sync, memory, name -> read(Kind.SERVICE.key(rollout.namespace(), name), rollout)),
                Selector.of(selector),
                workload);
        if (rolloutSync.spec.isCanary()) {
            new Canary(rolloutSync, memory.hashOf(rolloutSync.spec.steps())).sync(restarter);
        } else {
            new BlueGreen(rolloutSync).sync(restarter);
        }
    }

    /** The object that has the template: the Rollout itself, or what its {@code workloadRef} names. */
    private @Nullable Unstructured sourceOf(Unstructured rollout, RolloutMemory memory) {
        if (!rollout.spec().has("workloadRef")) {
            return rollout;
        }
        Fields reference = rollout.spec().object("workloadRef");
        String kind = reference.string("kind", "");
        Key<Unstructured> key = Kind.namespaced(kind.equals("PodTemplate") ? "v1" : "apps/v1", kind)
                .key(rollout.namespace(), reference.string("name", ""));
        Unstructured workload = read(key, rollout);
        memory.foundWorkload = workload != null;
        if (workload == null) {
            context.report(RolloutGaps.WORKLOAD
                    .about(
                            rollout.key(),
                            "its " + kind + " " + key.name() + " is not in the input, so it has no template")
                    .unless(() -> memory.foundWorkload));
        }
        return workload;
    }

    /** The template as a ReplicaSet will have it. */
    private PodTemplate withDefaults(Fields template) {
        Unstructured set = Unstructured.of(
                Kind.REPLICA_SET, Meta.named("", ""), Fields.of("spec", Fields.of("template", template)));
        return PodTemplate.of(context.service(Kinds.class).of(Kind.REPLICA_SET).withDefaults(set));
    }

    private @Nullable Unstructured read(Key<Unstructured> key, Unstructured rollout) {
        View<Unstructured> view = viewOf(key.kind());
        readers.computeIfAbsent(key, none -> new LinkedHashSet<>(2)).add(rollout.key());
        return view.get(key);
    }

    private View<Unstructured> viewOf(Kind<Unstructured> kind) {
        View<Unstructured> view = views.get(kind);
        if (view == null) {
            view = context.view(kind);
            views.put(kind, view);
            view.onChange((before, after) -> {
                Set<Key<Unstructured>> rollouts = readers.get(
                        Objects.requireNonNull(after == null ? before : after).key());
                if (rollouts != null) {
                    rollouts.forEach(loop::wake);
                }
            });
        }
        return view;
    }
}
