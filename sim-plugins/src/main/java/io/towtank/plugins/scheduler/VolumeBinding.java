package io.towtank.plugins.scheduler;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Completion;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PreBindPlugin;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ReservePlugin;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import io.towtank.plugins.scheduler.VolumeMatcher.Choice;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a pod where its volumes are or can be made, and has its unbound claims bound before the pod is. */
final class VolumeBinding implements FilterPlugin, ScorePlugin, ReservePlugin, PreBindPlugin {
    private static final String UNREACHABLE = "node(s) didn't match PersistentVolume's node affinity";
    private static final String NO_MATCH = "node(s) didn't find available persistent volumes to bind";
    private static final String MISSING = "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)";
    private static final Rejection ONLY_UNREACHABLE = Rejection.unresolvable(UNREACHABLE);
    private static final Rejection ONLY_NO_MATCH = Rejection.unresolvable(NO_MATCH);
    private static final Rejection ONLY_MISSING = Rejection.unresolvable(MISSING);
    private static final Rejection UNREACHABLE_AND_NO_MATCH = Rejection.unresolvable(UNREACHABLE, NO_MATCH);
    private static final Rejection NO_MATCH_AND_MISSING = Rejection.unresolvable(NO_MATCH, MISSING);

    private final Storage storage;
    private final VolumeMatcher matcher;
    private final VolumeBinder binder;
    private final NodeResultCache<NodeSelector> reachable;
    private final Map<Key<Pod>, List<Choice>> reserved = new HashMap<>();

    record Args(Optional<Integer> bindTimeoutSeconds, Input shape) {
        Args {
            if (bindTimeoutSeconds.orElse(0) < 0) {
                throw new IllegalArgumentException("bindTimeoutSeconds must not be negative");
            }
        }
    }

    VolumeBinding(Args args, Handle handle) {
        storage = new Storage(handle);
        matcher = new VolumeMatcher(handle);
        reachable = new NodeResultCache<>(handle.cluster(), (reach, node) -> reach.matches(node) ? 1 : 0);
        binder =
                new VolumeBinder(handle, Times.seconds(args.bindTimeoutSeconds().orElse(600)));
        if (args.shape().isPresent()) {
            handle.context()
                    .mistake(
                            "gate-off",
                            "VolumeBinding's shape is not modelled: it needs the alpha feature StorageCapacityScoring");
        }
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        List<String> names = pod.claimNames();
        if (names.isEmpty()) {
            return Filtering.skip();
        }
        List<Unstructured> claims = new ArrayList<>();
        for (String name : names) {
            Unstructured claim = storage.claim(pod.namespace(), name);
            String problem = problemWith(claim, name, pod);
            if (problem != null) {
                return Filtering.refuse(problem);
            }
            claims.add(Objects.requireNonNull(claim));
        }
        List<NodeResultCache<NodeSelector>.Results> reaches = new ArrayList<>(claims.size());
        boolean missing = false;
        boolean allBound = true;
        for (Unstructured claim : claims) {
            if (Storage.isBound(claim)) {
                Unstructured volume = storage.volume(Storage.volumeName(claim));
                // As upstream, the volumes after a missing one are not checked.
                missing |= volume == null;
                NodeSelector reach = volume == null || missing ? null : Storage.reachOf(volume);
                if (reach != null) {
                    reaches.add(reachable.forRule(reach));
                }
            } else if (!Storage.volumeName(claim).isEmpty() || !storage.waitsForConsumer(claim)) {
                return Filtering.refuse("pod has unbound immediate PersistentVolumeClaims");
            } else {
                allBound = false;
            }
        }
        boolean lacksVolume = missing;
        List<VolumeMatcher.Request> unbound = allBound ? List.of() : matcher.requestsFor(unboundClaims(pod));
        return Filtering.by(node -> check(reaches, lacksVolume, unbound, node));
    }

    /** It scores only under an alpha feature, but a profile may name it. */
    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        return Scoring.skip();
    }

    @Override
    public @Nullable Rejection reserve(Pod pod, NodeInfo node) {
        List<Unstructured> unbound = pod.spec().volumes().isEmpty() ? List.of() : unboundClaims(pod);
        if (unbound.isEmpty()) {
            return null;
        }
        List<Choice> choices = matcher.match(matcher.requestsFor(unbound), node);
        if (choices == null) {
            return ONLY_NO_MATCH;
        }
        choices.forEach(matcher::assume);
        reserved.put(pod.key(), choices);
        return null;
    }

    @Override
    public void unreserve(Pod pod, String nodeName) {
        binder.cancel(pod.key());
        release(pod);
    }

    @Override
    public void preBind(Pod pod, String nodeName, Completion done) {
        List<Choice> choices = reserved.isEmpty() ? null : reserved.get(pod.key());
        if (choices == null) {
            done.succeed();
        } else {
            binder.start(pod.key(), choices, done, () -> release(pod));
        }
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, Storage::onNewLabels);
        hints.on(Kind.PERSISTENT_VOLUME_CLAIM, (before, after) -> Storage.usersOf(after));
        hints.on(Kind.PERSISTENT_VOLUME, (before, after) -> after != null ? Hints.ALL : Hints.NONE);
        hints.on(Kind.STORAGE_CLASS, (before, after) -> after != null ? Hints.ALL : Hints.NONE);
    }

    private void release(Pod pod) {
        List<Choice> choices = reserved.remove(pod.key());
        if (choices != null) {
            choices.forEach(matcher::forget);
        }
    }

    private List<Unstructured> unboundClaims(Pod pod) {
        List<Unstructured> unbound = new ArrayList<>();
        for (String name : new LinkedHashSet<>(pod.claimNames())) {
            Unstructured claim = storage.claim(pod.namespace(), name);
            if (claim != null && !Storage.isBound(claim)) {
                unbound.add(claim);
            }
        }
        unbound.sort(Comparator.comparing(VolumeMatcher::requestOf));
        return unbound;
    }

    private @Nullable Rejection check(
            List<NodeResultCache<NodeSelector>.Results> reaches,
            boolean lacksVolume,
            List<VolumeMatcher.Request> unbound,
            NodeInfo node) {
        boolean matched = unbound.isEmpty() || matcher.matches(unbound, node);
        for (int i = 0; i < reaches.size(); i++) {
            if (reaches.get(i).of(node) == 0) {
                return matched ? ONLY_UNREACHABLE : UNREACHABLE_AND_NO_MATCH;
            }
        }
        if (lacksVolume) {
            return matched ? ONLY_MISSING : NO_MATCH_AND_MISSING;
        }
        return matched ? null : ONLY_NO_MATCH;
    }

    private static @Nullable String problemWith(@Nullable Unstructured claim, String name, Pod pod) {
        String named = "persistentvolumeclaim \"" + name + "\"";
        boolean ephemeral = !Storage.namedClaims(pod).contains(name);
        if (claim == null) {
            return ephemeral
                    ? "waiting for ephemeral volume controller to create the " + named
                    : Storage.notFound("persistentvolumeclaim", name);
        }
        if (Volumes.phase(claim).equals("Lost")) {
            return named + " bound to non-existent persistentvolume \"" + Storage.volumeName(claim) + "\"";
        }
        if (claim.isTerminating()) {
            return named + " is being deleted";
        }
        Owner owner = claim.meta().controller();
        if (ephemeral && (owner == null || !owner.uid().equals(pod.uid()))) {
            return "PVC " + pod.namespace() + "/" + name + " was not created for pod " + pod.namespace() + "/"
                    + pod.name() + " (pod is not owner)";
        }
        return null;
    }
}
