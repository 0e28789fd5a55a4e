package io.towtank.bench.real;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Lists what the real side cannot play of a scenario. A field, kind or step that is not named here is an obstacle. */
final class Obstacles {
    private static final Set<String> SPEC = Set.of(
            "description",
            "seed",
            "duration",
            "startTime",
            "kubernetes",
            "assume",
            "include",
            "nodeGroups",
            "nodes",
            "timing",
            "controllers",
            "steps",
            "invariants");
    private static final Set<String> NODE_GROUP = Set.of(
            "name",
            "size",
            "minSize",
            "maxSize",
            "zones",
            "capacity",
            "allocatable",
            "labels",
            "taints",
            "price",
            "provisioning");
    private static final Set<String> SCHEDULER = Set.of(
            "profiles", "percentageOfNodesToScore", "podInitialBackoffSeconds", "podMaxBackoffSeconds", "parallelism");
    private static final Set<String> CONTROLLER_FLAGS = Set.of(
            "node-monitor-grace-period",
            "node-monitor-period",
            "node-eviction-rate",
            "secondary-node-eviction-rate",
            "large-cluster-size-threshold",
            "unhealthy-zone-threshold",
            "terminated-pod-gc-threshold",
            "kube-api-qps",
            "kube-api-burst");

    /** Fields that need a real kubelet or a driver, wherever they stand. */
    private static final Set<String> BEYOND_THE_STAND_IN = Set.of(
            "initContainers",
            "readinessProbe",
            "startupProbe",
            "lifecycle",
            "readinessGates",
            "volumeClaimTemplates",
            "persistentVolumeClaim",
            "ephemeral",
            "resourceClaims");

    /** Maps whose keys are the user's own words. */
    private static final Set<String> FREE_MAPS =
            Set.of("labels", "matchLabels", "selector", "nodeSelector", "data", "stringData");

    private final List<String> found = new ArrayList<>();

    private Obstacles() {}

    static List<String> in(RealInput input) {
        Obstacles obstacles = new Obstacles();
        obstacles.settings(input);
        input.objects().forEach(obstacles::object);
        input.nodes().forEach(obstacles::node);
        input.steps().forEach(obstacles::step);
        return obstacles.found;
    }

    private void settings(RealInput input) {
        if (!input.spec.has("duration")) {
            add(input.spec, "needs a duration, because the real side plays in real time");
        }
        only(input.spec, SPEC);
        only(input.spec.get("timing"), Set.of("podStartup", "podShutdown"));
        only(input.spec.get("controllers"), Set.of("flags"));
        only(input.controllerFlags(), CONTROLLER_FLAGS);
        only(input.schedulerSettings(), SCHEDULER);
        input.spec.get("nodeGroups").elements().forEach(group -> only(group, NODE_GROUP));
    }

    private void node(Node node) {
        for (var condition : node.toFields().object("status").objects("conditions")) {
            if ("Ready".equals(condition.string("type")) != "True".equals(condition.string("status"))) {
                found.add("node/" + node.name() + ": the real side starts only with healthy nodes");
                return;
            }
        }
    }

    private void object(Input object) {
        Kind<?> kind = RealInput.kindOf(object.fields()).orElse(null);
        if (kind == null) {
            add(
                    object,
                    "the real side does not play the kind " + object.get("kind").string(""));
        } else if (!kind.equals(Kind.NODE)
                && (object.get("metadata").has("uid")
                        || object.get("metadata").has("ownerReferences")
                        || object.get("status").has("phase"))) {
            add(
                    object,
                    "the real side creates each object anew, so it cannot have a uid, an owner or a phase, as in a dump");
        } else {
            fields(object);
        }
    }

    private void fields(Input value) {
        if (value.isList()) {
            value.elements().forEach(this::fields);
        } else if (value.isObject()) {
            value.entries().forEach((name, field) -> {
                if (BEYOND_THE_STAND_IN.contains(name)
                        || name.equals("helm.sh/hook")
                        || (name.startsWith("towtank/") && !StandInPod.ANNOTATIONS.contains(name))) {
                    add(field, "the real side's stand-in for the kubelet does not play this");
                } else if (!FREE_MAPS.contains(name)) {
                    fields(field);
                }
            });
        }
    }

    private void step(RealInput.Step step) {
        Input action = step.action();
        if (step.at().path().endsWith(".when") || step.at().text().equals("rest")) {
            add(step.at(), "the real side takes a step only at a given time");
        }
        if (!RealSteps.NAMES.contains(step.name())) {
            add(action, "the real side does not play this step");
        } else if (step.name().equals("apply")) {
            for (Input object : RealInput.applied(action)) {
                object(object);
                if (object.get("kind").string().equals("Node")
                        && !object.get("status").has("allocatable")) {
                    add(object, "the real side needs the status.allocatable of a Node that a step applies");
                }
            }
        } else if (action.isObject()) {
            if (action.has("target")
                    && RealInput.kindCalled(action.get("target").string().split("/", 2)[0])
                            .isEmpty()) {
                add(action.get("target"), "the real side does not play this kind");
            }
            if (action.get("merge").has("status") || action.get("strategic").has("status")) {
                add(action, "the real side does not patch a status");
            }
            fields(action);
        }
    }

    private void only(Input object, Set<String> played) {
        object.entries().forEach((name, field) -> {
            if (!played.contains(name)) {
                add(field, "the real side does not play this");
            }
        });
    }

    private void add(Input place, String why) {
        found.add(place.error(why).getMessage());
    }
}
