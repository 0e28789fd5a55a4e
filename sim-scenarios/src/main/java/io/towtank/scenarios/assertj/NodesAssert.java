package io.towtank.scenarios.assertj;

import io.towtank.core.Manifests;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/** Assertions on nodes. */
public final class NodesAssert extends SelectionAssert<NodesAssert, Node> {
    NodesAssert(FailureMessages messages, Selection<Node> selection) {
        super(messages, selection, NodesAssert.class);
    }

    /** Those whose condition Ready is True, cordoned or not. */
    public NodesAssert ready() {
        return narrowed("ready", Node::isReady);
    }

    /** Those whose condition Ready is False or Unknown. */
    public NodesAssert notReady() {
        return narrowed("not ready", node -> !node.isReady());
    }

    /** Those with {@code spec.unschedulable}. */
    public NodesAssert cordoned() {
        return narrowed("cordoned", Node::isUnschedulable);
    }

    /** The one of that name, if it is selected. */
    public NodesAssert named(String name) {
        messages.warnIfNeverNamed(List.of(Kind.NODE), name);
        return narrowed("named " + name, node -> node.name().equals(name));
    }

    /** Those with a taint of that key, whatever its value and effect. */
    public NodesAssert withTaint(String key) {
        return narrowed(
                "tainted " + key,
                node -> node.taints().stream().anyMatch(taint -> taint.key().equals(key)));
    }

    /** Those for which that condition, such as {@code MemoryPressure}, is true. */
    public NodesAssert withCondition(String type) {
        return narrowed(type, node -> node.conditions().isTrue(type));
    }

    /** There are some, and all are Ready. */
    public NodesAssert areReady() {
        return all("ready", Node::isReady);
    }

    /** Goes on with AssertJ's own assertions, on fabric8's nodes. */
    public ListAssert<io.fabric8.kubernetes.api.model.Node> asObjects() {
        return Assertions.assertThat(actual.stream()
                        .map(node -> Manifests.toFabric8(node, io.fabric8.kubernetes.api.model.Node.class))
                        .toList())
                .as(info.description());
    }

    @Override
    NodesAssert with(Selection<Node> narrower) {
        return new NodesAssert(messages, narrower);
    }

    @Override
    String evidence(List<Node> shown) {
        return messages.nodes(shown);
    }
}
