package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import java.util.List;
import java.util.Objects;

/** The expected shape of a group's new node, with the DaemonSet and mirror pods that it starts with. */
record NodeTemplate(Node node, List<Pod> startupPods) {
    /** Puts a copy into the sandbox, under a name that the suffix makes unique. */
    NodeInfo addTo(Sandbox sandbox, String suffix) {
        String name = node.name() + "-" + suffix;
        sandbox.putNode(renamed(node, name));
        for (Pod pod : startupPods) {
            sandbox.putPod(pod.withMeta(pod.meta().withName(pod.namespace(), pod.name() + "-" + name)), name);
        }
        return Objects.requireNonNull(sandbox.cluster().node(name));
    }

    static Node renamed(Node node, String name) {
        return node.withMeta(Meta.named("", name).withLabels(node.labels().with(Labels.HOSTNAME, name)));
    }

    Resources free() {
        Resources left = node.allocatable();
        for (Pod pod : startupPods) {
            left = left.minus(pod.spec().requests());
        }
        return left;
    }
}
