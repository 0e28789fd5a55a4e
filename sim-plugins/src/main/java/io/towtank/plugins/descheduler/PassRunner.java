package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs one pass. The real descheduler blocks on each eviction; here a strategy leaves requests and steps behind, and
 * this works through them depth first, waiting for each answer.
 */
final class PassRunner {
    private final ActorContext context;
    private final Policy policy;
    private final Sight sight;
    private final Evictor evictor;
    private final Runnable done;
    private final Deque<Runnable> strategies = new ArrayDeque<>();
    private final Deque<Iterator<Runnable>> agenda = new ArrayDeque<>();
    private final List<Iterator<Runnable>> asked = new ArrayList<>();
    private String strategy = "";
    private boolean waiting;

    PassRunner(ActorContext context, Policy policy, Sight sight, Evictor evictor, Runnable done) {
        this.context = context;
        this.policy = policy;
        this.sight = sight;
        this.evictor = evictor;
        this.done = done;
    }

    void start() {
        sight.beginPass();
        List<Node> nodes = sight.readyNodes(policy.nodeSelector());
        if (nodes.size() >= 2) {
            context.random().shuffle(nodes);
            List<Runnable> balancing = new ArrayList<>();
            for (Policy.Profile profile : policy.profiles()) {
                Pass pass = new ProfilePass(context, profile, sight, this, List.copyOf(nodes));
                profile.deschedule().forEach(each -> strategies.add(() -> begin(each, pass)));
                profile.balance().forEach(each -> balancing.add(() -> begin(each, pass)));
            }
            strategies.addAll(balancing);
        }
        proceed();
    }

    private void begin(Policy.Enabled<Runnable> enabled, Pass pass) {
        strategy = enabled.name();
        enabled.start().apply(pass).run();
    }

    /** The name of the strategy that is running. */
    String strategy() {
        return strategy;
    }

    void ask(Request request) {
        inTurn(List.of(request), each -> {
            Evictor.Verdict verdict = evictor.evict(each, this::proceed);
            waiting = verdict == Evictor.Verdict.SENT;
            if (verdict == Evictor.Verdict.STOP) {
                agenda.clear();
            }
        });
    }

    <T> void inTurn(List<T> items, Consumer<T> step) {
        Iterator<T> rest = List.copyOf(items).iterator();
        asked.add(new Iterator<>() {
            @Override
            public boolean hasNext() {
                return rest.hasNext();
            }

            @Override
            public Runnable next() {
                T item = rest.next();
                return () -> step.accept(item);
            }
        });
    }

    private void proceed() {
        waiting = false;
        while (!waiting) {
            for (int i = asked.size() - 1; i >= 0; i--) {
                agenda.push(asked.get(i));
            }
            asked.clear();
            Iterator<Runnable> innermost = agenda.peek();
            if (innermost != null && innermost.hasNext()) {
                innermost.next().run();
            } else if (innermost != null) {
                agenda.pop();
            } else if (!strategies.isEmpty()) {
                strategies.remove().run();
            } else {
                sight.endPass();
                done.run();
                return;
            }
        }
    }
}
