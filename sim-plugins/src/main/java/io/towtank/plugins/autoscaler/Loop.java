package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** One run of the autoscaler, and the order of things in each of its passes. */
final class Loop {
    private final Parts parts;
    private final Picture picture;
    private final Waiting waiting;
    private final Health health;
    private final Templates templates;
    private final Triage triage;
    private final ScaleUp scaleUp;
    private final Unremovable unremovable;
    private final Candidates candidates;
    private final Planner planner;
    private final ScaleDown scaleDown;

    Loop(ActorContext context, Options options, List<ExpanderFactory> chain) {
        Agenda agenda = new Agenda(context, options.scanInterval, this::pass);
        parts = new Parts(
                context,
                options,
                context.service(Cloud.class),
                Sandbox.open(context),
                agenda,
                new Announcer(context, options));
        picture = new Picture(parts);
        waiting = new Waiting(parts);
        health = new Health(parts, picture);
        templates = new Templates(parts, picture);
        triage = new Triage(parts, picture, waiting);
        List<Expander> expanders =
                chain.stream().map(factory -> factory.create(context)).toList();
        scaleUp = new ScaleUp(parts, picture, health, templates, waiting, expanders);
        Budgets budgets = new Budgets(parts);
        DrainRules rules = new DrainRules(parts, budgets);
        unremovable = new Unremovable(parts, picture);
        candidates = new Candidates(parts, picture, rules);
        planner = new Planner(parts, picture, budgets, rules, unremovable, candidates);
        scaleDown = new ScaleDown(parts, picture, rules);
    }

    void start() {
        if (picture.groups().isEmpty()) {
            parts.context()
                    .mistake("idle-autoscaler", "the autoscaler has no node group, so it adds and removes no node");
        } else if (parts.options().similarity.isInVain()) {
            parts.context()
                    .mistake(
                            "idle-autoscaler",
                            "balance-similar-node-groups finds no similar groups until balancing-ignore-label names "
                                    + NodeGroup.LABEL);
        }
        picture.watch();
        waiting.watch();
        scaleDown.releaseLeftovers();
        parts.agenda().again();
    }

    private void pass() {
        long cause = parts.context().cause();
        Set<String> touched = picture.takeTouched();
        if (parts.options().scalesDown) {
            candidates.measure(touched);
        }
        unremovable.beginPass();
        templates.refresh(!waiting.isEmpty());
        if (health.update()) {
            parts.context().setCause(cause);
            scale();
        } else {
            planner.unneeded().clear();
            parts.events().status(true, "ClusterUnhealthy", "Cluster is unhealthy");
            waiting.pods().forEach(pod -> waiting.note(pod, "causes no scale-up, as too many nodes are not Ready"));
        }
        parts.context().setCause(cause);
        unremovable.endPass();
    }

    private void scale() {
        long cause = parts.context().cause();
        int mark = parts.sandbox().mark();
        List<Pod> displaced = scaleDown.displaced();
        BitSet barred = new BitSet();
        boolean holdsStill = false;
        if (!waiting.isEmpty() || !displaced.isEmpty()) {
            addUpcoming(barred);
            List<Pod> needy = triage.needy(displaced, barred);
            if (!needy.isEmpty() && !scaleUp.isAtTotal(needy)) {
                holdsStill = triage.areAllNew(needy);
                if (!holdsStill && scaleUp.help(needy)) {
                    scaleDown.scaledUp();
                }
            }
        }
        parts.context().setCause(cause);
        List<String> booked = triage.takeBooked();
        if (parts.options().scalesDown) {
            bar(health.starting(), barred);
            bar(scaleDown.leaving(), barred);
            // Booked room counts towards a node's utilization, but only in this pass.
            candidates.measure(booked);
            planner.plan(barred);
        }
        parts.sandbox().undo(mark);
        parts.sandbox().commit();
        candidates.measure(booked);
        if (!holdsStill) {
            scaleDown.remove(planner.unneeded().values());
        }
        scaleDown.mark(planner.unneeded());
        if (parts.options().up.enforceMinSize() && scaleUp.reachMinSizes()) {
            scaleDown.scaledUp();
        }
    }

    /** Nodes that are on their way enter the sandbox as templates, in place of those that have only registered. */
    private void addUpcoming(BitSet indexes) {
        health.starting().forEach(parts.sandbox()::removeNode);
        for (Group group : picture.groups()) {
            int count = group.upcoming();
            for (int i = 0; i < count; i++) {
                indexes.set(templates
                        .of(group)
                        .addTo(parts.sandbox(), "upcoming-" + i)
                        .index());
            }
        }
    }

    private void bar(Collection<String> names, BitSet indexes) {
        for (String name : names) {
            NodeInfo node = picture.node(name);
            if (node != null) {
                indexes.set(node.index());
            }
        }
    }
}
