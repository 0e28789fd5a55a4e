package io.towtank.plugins.karpenter;

import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduling simulation asks of a node for a pod, with its preferences taken as requirements. Replicas share
 * one instance. Each {@linkplain #relaxed relaxation} gives up one preference.
 */
final class PodData {
    /** How many of each kind of preference have been given up. */
    private record Dropped(
            int terms, int affinities, int antiAffinities, int nodePreferences, int spreads, boolean softTaints) {
        static final Dropped NOTHING = new Dropped(0, 0, 0, 0, 0, false);
        static final Dropped PREFERENCES =
                new Dropped(0, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, false);
    }

    final String namespace;
    final Labels labels;
    final PodSpec spec;
    final Resources requests;
    final boolean claimsDevices;
    final Requirements requirements;
    /** Without the preferred node affinity, which does not narrow the domains that a topology rule compares. */
    final Requirements strictRequirements;

    final List<SharedCounts> rules = new ArrayList<>(0);
    /** Its required anti-affinities, which also keep later pods away from it. */
    final List<SharedCounts> inverseRules = new ArrayList<>(0);

    private final Snapshot snapshot;
    private final Pod pod;
    private final Requirements volumes;
    private final Dropped dropped;
    private @Nullable PodData relaxed;
    private @Nullable List<StateNode> nodes;
    private @Nullable List<SharedCounts> repelledBy;

    PodData(Snapshot snapshot, Pod pod, Requirements volumes, boolean ignoresPreferences) {
        this(snapshot, pod, volumes, ignoresPreferences ? Dropped.PREFERENCES : Dropped.NOTHING);
    }

    private PodData(Snapshot snapshot, Pod pod, Requirements volumes, Dropped dropped) {
        this.snapshot = snapshot;
        this.pod = pod;
        this.volumes = volumes;
        this.dropped = dropped;
        namespace = pod.namespace();
        labels = pod.labels();
        spec = pod.spec();
        requests = spec.requests();
        claimsDevices = claimsDevices(spec);
        List<Requirements> terms = new ArrayList<>(requiredTerms(spec.nodeAffinity()));
        terms.subList(0, dropped.terms()).clear();
        terms.replaceAll(term -> term.and(volumes));
        strictRequirements = terms.get(0);
        List<NodeSelector.Preference> preferences = spec.nodeAffinity().preferred();
        requirements = preferences.size() <= dropped.nodePreferences()
                ? strictRequirements
                : strictRequirements.and(Requirements.of(preferences.stream()
                        .sorted(Comparator.comparingInt(each -> -each.weight()))
                        .toList()
                        .get(dropped.nodePreferences())
                        .term()
                        .labels()));
        int soft = 0;
        for (SpreadConstraint constraint : spec.spreadConstraints()) {
            if (constraint.hard() || soft++ >= dropped.spreads()) {
                rules.add(snapshot.counts.of(TopologyRule.of(constraint, pod, terms)));
            }
        }
        addTerms(TopologyRule.Type.AFFINITY, spec.podAffinity(), dropped.affinities());
        addTerms(TopologyRule.Type.ANTI_AFFINITY, spec.podAntiAffinity(), dropped.antiAffinities());
        spec.podAntiAffinity().required().forEach(term -> inverseRules.add(snapshot.counts.inverseOf(term, namespace)));
    }

    private void addTerms(TopologyRule.Type type, PodAffinity affinity, int droppedTerms) {
        if (!affinity.isEmpty()) {
            Stream<PodAffinity.Term> preferred = affinity.preferred().stream()
                    .sorted(Comparator.comparingInt(term -> -term.weight()))
                    .skip(droppedTerms);
            Stream.concat(affinity.required().stream(), preferred)
                    .forEachOrdered(term -> rules.add(snapshot.counts.of(type, term, namespace)));
        }
    }

    /** The node selector with each required term, or alone. */
    static List<Requirements> requiredTerms(NodeAffinity affinity) {
        Requirements selector = Requirements.of(affinity.nodeSelector().requirements());
        NodeSelector required = affinity.required();
        return required == null || required.terms().isEmpty()
                ? List.of(selector)
                : required.terms().stream()
                        .map(term -> selector.and(Requirements.of(term.labels())))
                        .toList();
    }

    static boolean claimsDevices(PodSpec spec) {
        return spec.fields().has("resourceClaims")
                && spec.allContainers().stream()
                        .anyMatch(container -> !container
                                .fields()
                                .object("resources")
                                .list("claims")
                                .isEmpty());
    }

    /** The same pod with one preference less; {@code null} if it has none left. */
    @Nullable
    PodData relaxed() {
        Dropped next = relaxed == null ? dropOneMore() : null;
        if (next != null) {
            relaxed = new PodData(snapshot, pod, volumes, next);
        }
        return relaxed;
    }

    private @Nullable Dropped dropOneMore() {
        NodeSelector required = spec.nodeAffinity().required();
        int terms = dropped.terms();
        int affinities = dropped.affinities();
        int antiAffinities = dropped.antiAffinities();
        int nodePreferences = dropped.nodePreferences();
        int spreads = dropped.spreads();
        boolean softTaints = dropped.softTaints();
        if (required != null && terms + 1 < required.terms().size()) {
            terms++;
        } else if (affinities < spec.podAffinity().preferred().size()) {
            affinities++;
        } else if (antiAffinities < spec.podAntiAffinity().preferred().size()) {
            antiAffinities++;
        } else if (nodePreferences < spec.nodeAffinity().preferred().size()) {
            nodePreferences++;
        } else if (spreads
                < spec.spreadConstraints().stream().filter(each -> !each.hard()).count()) {
            spreads++;
        } else if (!softTaints && snapshot.hasSoftPoolTaints) {
            softTaints = true;
        } else {
            return null;
        }
        return new Dropped(terms, affinities, antiAffinities, nodePreferences, spreads, softTaints);
    }

    /** The first of the pods that share it. */
    Key<Pod> key() {
        return pod.key();
    }

    @Nullable
    Taint untolerated(List<Taint> taints) {
        return Taint.firstUntolerated(taints, spec.tolerations(), !dropped.softTaints());
    }

    /** The nodes that would take it, topology aside, before the simulation has placed any pod. */
    List<StateNode> nodes() {
        if (nodes == null) {
            nodes = new ArrayList<>();
            for (int i = 0; i < snapshot.nodes.size(); i++) {
                StateNode node = snapshot.nodes.get(i);
                if (Pods.fits(requests, snapshot.rooms[i])
                        && untolerated(node.taints()) == null
                        && requirements.matches(node.labels())
                        && !Pods.portsConflict(spec.hostPorts(), node.load().ports())) {
                    nodes.add(node);
                }
            }
        }
        return nodes;
    }

    /** The required anti-affinities of bound pods that select it. */
    List<SharedCounts> repelledBy() {
        if (repelledBy == null) {
            repelledBy = snapshot.counts.repelling(this);
        }
        return repelledBy;
    }
}
