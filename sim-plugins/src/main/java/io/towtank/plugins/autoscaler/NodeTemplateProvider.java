package io.towtank.plugins.autoscaler;

import io.towtank.core.api.View;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds each group's template from a sample node. A group that never had one gets the cloud's template. */
final class NodeTemplateProvider {
    /** A node is sampled only after it has been Ready this long, so that its DaemonSet pods are there. */
    private static final long STABILIZATION_DELAY = Times.MINUTE;

    private final AutoscalingContext context;
    private final View<Unstructured> daemonSets;
    private final Map<String, NodeTemplate> samples = new HashMap<>();
    private final Map<String, NodeTemplate> templates = new HashMap<>();
    private final Map<String, Set<String>> zonesTried = new HashMap<>();
    private final List<ZonePick> zonePicks = new ArrayList<>();
    private long zonesTriedAtChangeCount;

    /** The zone of a group's sample node in this pass, and the number of zones that it was picked from. */
    private record ZonePick(String group, String zone, int zoneCount) {}

    NodeTemplateProvider(AutoscalingContext context) {
        this.context = context;
        daemonSets = context.actor.view(Kind.DAEMON_SET);
        daemonSets.onChange((before, after) -> {
            if (before == null || after == null || !before.spec().equals(after.spec())) {
                context.clusterChanged();
            }
        });
    }

    /** Picks a sample node for each group. It must run before the pass changes the sandbox. */
    void refresh(boolean hasPendingPods) {
        templates.clear();
        zonePicks.clear();
        for (NodeGroupState group : context.snapshot.groups()) {
            List<Node> choices = samplesByZone(group, hasPendingPods);
            if (choices.isEmpty()) {
                continue;
            }
            // Upstream takes the first node that it lists, so a multi-zone group's template varies between passes.
            Node sample = choices.get(0);
            if (choices.size() > 1) {
                sample = context.actor.random().pick(choices);
                zonePicks.add(new ZonePick(group.name(), sample.zoneKey(), choices.size()));
            }
            samples.put(group.name(), new NodeTemplate(sample, startupPodsOf(context.snapshot.node(sample.name()))));
        }
    }

    /** Schedules another pass if some group has a zone that has not been sampled since the cluster last changed. */
    void retryInOtherZones() {
        if (zonesTriedAtChangeCount != context.changeCount()) {
            zonesTriedAtChangeCount = context.changeCount();
            zonesTried.clear();
        }
        for (ZonePick zonePick : zonePicks) {
            Set<String> tried = zonesTried.computeIfAbsent(zonePick.group(), name -> new HashSet<>());
            tried.add(zonePick.zone());
            if (tried.size() < zonePick.zoneCount()) {
                context.schedulePass(context.now(), Urgency.WORK);
            }
        }
    }

    private List<Node> samplesByZone(NodeGroupState group, boolean hasPendingPods) {
        int maxZones = hasPendingPods && group.zone.isEmpty()
                ? Math.max(1, group.spec.zones().size())
                : 1;
        Map<String, Node> byZone = new LinkedHashMap<>();
        for (Node node : group.nodes.values()) {
            if (node.isUnschedulable()
                    || context.snapshot.notReady.containsKey(node.name())
                    || node.hasTaint(TaintConfig.TO_BE_DELETED)) {
                continue;
            }
            long stableAt = TaintConfig.readySince(node) + STABILIZATION_DELAY;
            if (stableAt > context.now()) {
                context.schedulePass(stableAt, hasPendingPods ? Urgency.WORK : Urgency.IDLE);
            } else if (byZone.putIfAbsent(node.zoneKey(), node) == null && byZone.size() == maxZones) {
                break;
            }
        }
        return List.copyOf(byZone.values());
    }

    private static List<Pod> startupPodsOf(@Nullable NodeInfo node) {
        List<Pod> startupPods = new ArrayList<>();
        for (Pod pod : node == null ? List.<Pod>of() : node.pods()) {
            if (Pods.isDaemonOrMirror(pod) && !pod.isTerminating()) {
                startupPods.add(pod);
            }
        }
        return startupPods;
    }

    NodeTemplate of(NodeGroupState group) {
        return templates.computeIfAbsent(group.name(), name -> build(group));
    }

    private NodeTemplate build(NodeGroupState group) {
        NodeTemplate sample = samples.get(group.name());
        boolean addsMissingDaemonSets = sample == null || context.options.scaleUp.forceDaemonSets();
        if (sample == null) {
            sample = new NodeTemplate(
                    context.cloud.template(group.spec.name(), group.zone), context.cloud.staticPods(group.spec.name()));
        }
        Node node = NodeTemplate.renamed(
                context.options.taints.sanitize(sample.node()), "template-node-for-" + group.name());
        List<Pod> startupPods = new ArrayList<>(sample.startupPods());
        for (Unstructured daemonSet : daemonSets.list()) {
            Pod pod = podOf(daemonSet);
            if ((addsMissingDaemonSets || isNodeCritical(pod))
                    && !pod.isBound()
                    && pod.spec().nodeAffinity().matches(node)
                    && pod.spec().toleratesHardTaintsOf(node)
                    && startupPods.stream().noneMatch(other -> isOwnedBy(other, daemonSet))) {
                startupPods.add(pod);
            }
        }
        return new NodeTemplate(context.devices.equip(node, group.spec.name()), startupPods);
    }

    private static Pod podOf(Unstructured daemonSet) {
        Fields template = daemonSet.spec().object("template");
        Meta meta = template.object("metadata", Meta::of)
                .withName(daemonSet.namespace(), daemonSet.name())
                .withOwners(List.of(Owner.controller(daemonSet)));
        return Pod.of(meta, template.object("spec"));
    }

    private static boolean isOwnedBy(Pod pod, Unstructured daemonSet) {
        Owner controller = pod.meta().controller();
        return controller != null && controller.uid().equals(daemonSet.uid());
    }

    /** Such a pod gets room on a new node by preemption, even if the sample node does not run it. */
    private static boolean isNodeCritical(Pod pod) {
        return pod.specFields().string("priorityClassName", "").equals("system-node-critical")
                && !pod.specFields().string("preemptionPolicy", "").equals("Never");
    }
}
