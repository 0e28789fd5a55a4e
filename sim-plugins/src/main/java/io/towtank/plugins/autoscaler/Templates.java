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

/** Each group's template: a copy of one of its nodes, or else the last such copy, or else what the cloud says. */
final class Templates {
    /** A node serves as a model once it has been Ready this long, by when its DaemonSet pods should be there. */
    private static final long STABLE = Times.MINUTE;

    private final Parts parts;
    private final Picture picture;
    private final View<Unstructured> daemonSets;
    private final Map<String, Template> models = new HashMap<>();
    private final Map<String, Template> made = new HashMap<>();
    private final Map<String, Set<String>> zonesTried = new HashMap<>();
    private final List<Draw> draws = new ArrayList<>();
    private long triedAtChange;

    /** The zone that a group's model came from in this pass, out of so many. */
    private record Draw(String group, String zone, int zones) {}

    Templates(Parts parts, Picture picture) {
        this.parts = parts;
        this.picture = picture;
        daemonSets = parts.context().view(Kind.DAEMON_SET);
        daemonSets.onChange((before, after) -> {
            if (before == null || after == null || !before.spec().equals(after.spec())) {
                parts.agenda().changed();
            }
        });
    }

    /** Takes this pass's models, before anything is tried out in the sandbox. */
    void refresh(boolean podsWait) {
        made.clear();
        draws.clear();
        for (Group group : picture.groups()) {
            List<Node> choice = modelsByZone(group, podsWait);
            if (choice.isEmpty()) {
                continue;
            }
            // Upstream takes whichever node it lists first, which in a group of several zones changes by the pass.
            Node model = choice.get(0);
            if (choice.size() > 1) {
                model = parts.context().random().pick(choice);
                draws.add(new Draw(group.name(), model.zoneKey(), choice.size()));
            }
            models.put(group.name(), new Template(model, residentsOf(picture.node(model.name()))));
        }
    }

    /** This pass's models helped no pod. Asks for another, if that could take one from a zone that has had no turn. */
    void triedInVain() {
        if (triedAtChange != parts.agenda().changes()) {
            triedAtChange = parts.agenda().changes();
            zonesTried.clear();
        }
        for (Draw draw : draws) {
            Set<String> tried = zonesTried.computeIfAbsent(draw.group(), name -> new HashSet<>());
            tried.add(draw.zone());
            if (tried.size() < draw.zones()) {
                parts.agenda().again();
            }
        }
    }

    private List<Node> modelsByZone(Group group, boolean podsWait) {
        int wanted = podsWait ? Math.max(1, group.spec.zones().size()) : 1;
        Map<String, Node> byZone = new LinkedHashMap<>();
        for (Node node : group.nodes.values()) {
            if (node.isUnschedulable()
                    || picture.notReady.containsKey(node.name())
                    || node.hasTaint(NodeTaints.TO_BE_DELETED)) {
                continue;
            }
            long stableAt = NodeTaints.readySince(node) + STABLE;
            if (stableAt > parts.now()) {
                parts.agenda().wakeAt(stableAt, podsWait ? Urgency.WORK : Urgency.IDLE);
            } else if (byZone.putIfAbsent(node.zoneKey(), node) == null && byZone.size() == wanted) {
                break;
            }
        }
        return List.copyOf(byZone.values());
    }

    private static List<Pod> residentsOf(@Nullable NodeInfo node) {
        List<Pod> residents = new ArrayList<>();
        for (Pod pod : node == null ? List.<Pod>of() : node.pods()) {
            if (Pods.isResident(pod) && !pod.isTerminating()) {
                residents.add(pod);
            }
        }
        return residents;
    }

    Template of(Group group) {
        return made.computeIfAbsent(group.name(), this::make);
    }

    private Template make(String group) {
        Template model = models.get(group);
        boolean everyDaemonSet = model == null || parts.options().up.forceDaemonSets();
        if (model == null) {
            model = new Template(parts.cloud().template(group), parts.cloud().staticPods(group));
        }
        Node node = Template.renamed(parts.options().taints.stripped(model.node()), "template-node-for-" + group);
        List<Pod> residents = new ArrayList<>(model.residents());
        for (Unstructured daemonSet : daemonSets.list()) {
            Pod pod = podOf(daemonSet);
            if ((everyDaemonSet || preemptsAll(pod))
                    && !pod.isBound()
                    && pod.spec().nodeAffinity().matches(node)
                    && pod.spec().toleratesHardTaintsOf(node)
                    && residents.stream().noneMatch(other -> isOf(other, daemonSet))) {
                residents.add(pod);
            }
        }
        return new Template(node, residents);
    }

    private static Pod podOf(Unstructured daemonSet) {
        Fields template = daemonSet.spec().object("template");
        Meta meta = template.object("metadata", Meta::of)
                .withName(daemonSet.namespace(), daemonSet.name())
                .withOwners(List.of(Owner.controller(daemonSet)));
        return Pod.of(meta, template.object("spec"));
    }

    private static boolean isOf(Pod pod, Unstructured daemonSet) {
        Owner controller = pod.meta().controller();
        return controller != null && controller.uid().equals(daemonSet.uid());
    }

    /** Such a pod gets its room on a new node even if it found none on the model. */
    private static boolean preemptsAll(Pod pod) {
        return pod.specFields().string("priorityClassName", "").equals("system-node-critical")
                && !pod.specFields().string("preemptionPolicy", "").equals("Never");
    }
}
