package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Looks at the pods of single nodes, so that a controller need not watch all pods for the sake of a few nodes. */
public final class NodePods {
    private NodePods() {}

    /** The node that a daemon pod is on or is meant for; empty if it names none. */
    public static String nodeOf(Pod pod) {
        if (pod.isBound()) {
            return pod.nodeName();
        }
        Fields required =
                pod.specFields().object("affinity").object("nodeAffinity").object(NodeAffinity.REQUIRED);
        for (Fields term : required.objects("nodeSelectorTerms")) {
            for (Fields field : term.objects("matchFields")) {
                if ("In".equals(field.get("operator")) && field.list("values").size() == 1) {
                    return field.strings("values").get(0);
                }
            }
        }
        return "";
    }

    /** Hands a view of that node's pods to the reader at once. The watch lasts until the handle is stopped. */
    public static ActorHandle watch(ActorContext context, String node, Consumer<View<Pod>> reader) {
        return context.spawn(context.name(), watcher -> reader.accept(watcher.podsOn(node)));
    }

    public static List<Pod> list(ActorContext context, String node) {
        List<Pod> pods = new ArrayList<>();
        watch(context, node, view -> pods.addAll(view.list())).stop();
        return pods;
    }
}
