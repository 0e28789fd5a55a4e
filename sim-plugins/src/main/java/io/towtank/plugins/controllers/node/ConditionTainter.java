package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.List;

/** Keeps the taints that mirror a node's conditions and its cordon. They come and go without a rate limit. */
final class ConditionTainter {
    private static final Taint CORDON = Taint.of(Taint.UNSCHEDULABLE, Taint.Effect.NO_SCHEDULE);

    private final ActorContext context;
    private final List<TaintRule> rules = new ArrayList<>(TaintRule.STOCK);

    ConditionTainter(ActorContext context, List<TaintRule> furtherRules) {
        this.context = context;
        rules.addAll(furtherRules);
    }

    void start(ApiClient client) {
        View<Node> nodes = context.view(Kind.NODE);
        WorkQueue<Key<Node>> queue = new WorkQueue<>(context, client, NodeLifecycleController.WORKERS, (key, api) -> {
            Node node = nodes.get(key);
            if (node != null && isOutOfLine(node)) {
                api.patch(key, this::inLine);
            }
        });
        nodes.onChange((before, after) -> {
            if (after != null && isOutOfLine(after)) {
                queue.add(after.key());
            }
        });
    }

    static Taint added(Taint taint, long now) {
        return new Taint(taint.key(), taint.value(), taint.effect(), now);
    }

    private boolean isOutOfLine(Node node) {
        return !inLine(node).equals(node);
    }

    private Node inLine(Node node) {
        List<Taint> wanted = new ArrayList<>(0);
        for (TaintRule rule : rules) {
            if (rule.holdsFor(node)) {
                wanted.add(rule.taint());
            }
        }
        if (node.isUnschedulable()) {
            wanted.add(CORDON);
        }
        Node result = node;
        for (Taint taint : node.taints()) {
            if (isOwn(taint) && wanted.stream().noneMatch(taint::isLike)) {
                result = result.withoutTaint(taint);
            }
        }
        for (Taint taint : wanted) {
            result = result.withTaint(added(taint, context.now()));
        }
        return result;
    }

    private boolean isOwn(Taint taint) {
        return taint.isLike(CORDON)
                || rules.stream().anyMatch(rule -> rule.taint().isLike(taint));
    }
}
