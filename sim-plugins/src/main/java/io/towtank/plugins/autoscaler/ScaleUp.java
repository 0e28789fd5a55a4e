package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PluginRejection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses one group, or one set of similar groups, for the pods that need a node, and asks the cloud for the nodes. */
final class ScaleUp {
    private final Parts parts;
    private final Picture picture;
    private final Health health;
    private final Templates templates;
    private final Waiting waiting;
    private final List<Expander> expanders;
    private final Options.Up options;

    /** Like pods, and by how many groups each reason was given against them. */
    private static final class Bundle {
        final List<Pod> pods = new ArrayList<>();
        final Map<String, Integer> reasons = new TreeMap<>();
        boolean fitsSomeGroup;

        void count(String reason) {
            reasons.merge(reason, 1, Integer::sum);
        }
    }

    /** A group that may grow, and the positions of the bundles that fit a fresh node of it. */
    private record Offer(Group group, BitSet bundles) {}

    ScaleUp(
            Parts parts,
            Picture picture,
            Health health,
            Templates templates,
            Waiting waiting,
            List<Expander> expanders) {
        this.parts = parts;
        this.picture = picture;
        this.health = health;
        this.templates = templates;
        this.waiting = waiting;
        this.expanders = expanders;
        this.options = parts.options().up;
    }

    /** Whether the cluster has all the nodes that it may have, which the pods are then told. */
    boolean isAtTotal(List<Pod> pods) {
        boolean full = options.maxNodesTotal() > 0 && picture.usableCount() >= options.maxNodesTotal();
        if (full) {
            parts.events()
                    .status(
                            true,
                            "MaxNodesTotalReached",
                            "Max total nodes in cluster reached: " + options.maxNodesTotal());
            pods.forEach(pod -> waiting.refused(pod, "max total nodes in cluster reached"));
        }
        return full;
    }

    /** Tells whether nodes were granted. */
    boolean help(List<Pod> pods) {
        Map<Likeness, Bundle> byLikeness = new LinkedHashMap<>();
        pods.forEach(pod -> byLikeness
                .computeIfAbsent(Likeness.of(pod), unseen -> new Bundle())
                .pods
                .add(pod));
        List<Bundle> bundles = List.copyOf(byLikeness.values());
        Totals.Size used = capacityInUse();
        List<Offer> offers = new ArrayList<>();
        for (Group group : picture.groups()) {
            String excuse = excuseOf(group, used);
            if (excuse == null) {
                offers.add(offerOf(group, bundles));
            } else {
                bundles.forEach(bundle -> bundle.count(excuse));
            }
        }
        Map<ExpansionOption, List<Group>> sharers = new LinkedHashMap<>();
        for (Offer offer : offers) {
            List<Group> groups = withSimilar(offer, offers);
            List<List<Pod>> fitting =
                    offer.bundles().stream().mapToObj(i -> bundles.get(i).pods).toList();
            ExpansionOption option = Estimator.estimate(
                    parts.sandbox(), offer.group(), templates.of(offer.group()), fitting, limit(groups));
            if (option.nodeCount() > 0) {
                sharers.put(option, groups);
            }
        }
        ExpansionOption best = choose(List.copyOf(sharers.keySet()));
        if (best == null) {
            bundles.forEach(this::explain);
            templates.triedInVain();
            return false;
        }
        List<Group> groups = sharers.get(best);
        if (groups == null) {
            throw new IllegalStateException("an expander chose an option that it was not given, for "
                    + best.group().name());
        }
        int count = Math.min(best.nodeCount(), parts.options().totals.room(used, Totals.Size.of(best.template())));
        return carryOut(Resize.balanced(groups, count), best.pods());
    }

    /** Asks for the nodes that groups lack of their {@code minSize}. Tells whether any were granted. */
    boolean reachMinSizes() {
        boolean granted = false;
        for (Group group : picture.groups()) {
            int size = group.target();
            if (size < group.spec.minSize() && excuseOf(group, capacityInUse()) == null) {
                int room = parts.options().totals.room(capacityInUse(), sizeOf(group));
                if (options.maxNodesTotal() > 0) {
                    // Upstream holds this group's size alone against the total here.
                    room = Math.min(room, options.maxNodesTotal() - size);
                }
                int count = Math.min(group.spec.minSize() - size, room);
                granted |= count > 0 && request(new Resize(group, size, size + count));
            }
        }
        return granted;
    }

    private Totals.Size capacityInUse() {
        Totals.Size used = picture.ungrouped();
        for (Group group : picture.groups()) {
            used = used.plus(sizeOf(group), group.target());
        }
        return used;
    }

    private Totals.Size sizeOf(Group group) {
        return Totals.Size.of(templates.of(group).node());
    }

    /** Why the group is left out, if it is. */
    private @Nullable String excuseOf(Group group, Totals.Size used) {
        if (!health.isHealthy(group)) {
            return "not ready for scale-up";
        }
        if (group.backoffEnd > parts.now()) {
            parts.agenda()
                    .wakeAt(group.backoffEnd, parts.cloud().refusesForGood(group.name()) ? Urgency.IDLE : Urgency.WORK);
            return "in backoff after failed scale-up";
        }
        if (group.headroom() == 0) {
            return "max node group size reached";
        }
        List<String> exceeded = parts.options().totals.exceeded(used, sizeOf(group));
        return exceeded.isEmpty() ? null : "max cluster " + String.join(", ", exceeded) + " limit reached";
    }

    private Offer offerOf(Group group, List<Bundle> bundles) {
        int mark = parts.sandbox().mark();
        NodeInfo fresh = templates.of(group).addTo(parts.sandbox(), "fresh");
        BitSet fitting = new BitSet();
        for (int i = 0; i < bundles.size(); i++) {
            Bundle bundle = bundles.get(i);
            PluginRejection refusal = parts.sandbox().whyNot(bundle.pods.get(0), fresh);
            if (refusal == null) {
                bundle.fitsSomeGroup = true;
                fitting.set(i);
            } else {
                refusal.reasons().forEach(bundle::count);
            }
        }
        parts.sandbox().undo(mark);
        return new Offer(group, fitting);
    }

    /** The offer's group, and then those that share its scale-up. */
    private List<Group> withSimilar(Offer offer, List<Offer> offers) {
        List<Group> groups = new ArrayList<>(List.of(offer.group()));
        Similarity similarity = parts.options().similarity;
        for (Offer other : similarity.balances() ? offers : List.<Offer>of()) {
            if (!other.equals(offer)
                    && offer.bundles().stream().allMatch(other.bundles()::get)
                    && similarity.holds(templates.of(offer.group()), templates.of(other.group()))) {
                groups.add(other.group());
            }
        }
        return groups;
    }

    private int limit(List<Group> groups) {
        int limit = groups.stream().mapToInt(Group::headroom).sum();
        if (options.maxNodesAtOnce() > 0) {
            limit = Math.min(limit, options.maxNodesAtOnce());
        }
        if (options.maxNodesTotal() > 0) {
            int upcoming = picture.groups().stream().mapToInt(Group::upcoming).sum();
            limit = Math.min(limit, options.maxNodesTotal() - picture.usableCount() - upcoming);
        }
        return limit;
    }

    private @Nullable ExpansionOption choose(List<ExpansionOption> all) {
        List<ExpansionOption> left = all;
        for (Expander expander : expanders) {
            left = left.isEmpty() ? left : expander.best(left);
            if (left.size() == 1) {
                break;
            }
        }
        return left.isEmpty() ? null : parts.context().random().pick(left);
    }

    private void explain(Bundle bundle) {
        if (bundle.fitsSomeGroup) {
            bundle.pods.forEach(
                    pod -> waiting.note(pod, "fits a new node, but max-nodes-total or the expander allows none"));
            return;
        }
        StringJoiner reasons = new StringJoiner(", ");
        bundle.reasons.forEach((reason, count) -> reasons.add(count + " " + reason));
        String text = reasons.toString();
        bundle.pods.forEach(pod -> waiting.refused(pod, text));
    }

    private boolean carryOut(List<Resize> resizes, List<Pod> pods) {
        StringJoiner message = new StringJoiner(" ", "pod triggered scale-up: [", "]");
        for (Resize resize : resizes) {
            waiting.blame(pods.get(0));
            if (!request(resize)) {
                String verdict = "needs a node of the group " + resize.group().name() + ", which the cloud refused";
                pods.forEach(pod -> waiting.note(pod, verdict));
                return false;
            }
            message.add(resize.toString());
        }
        String text = message.toString();
        pods.forEach(pod -> waiting.triggered(pod, text));
        return true;
    }

    private boolean request(Resize resize) {
        Group group = resize.group();
        String sizes = resize.to() + " instead of " + resize.from() + " (max: " + group.spec.maxSize() + ")";
        parts.events().status(false, "ScaledUpGroup", "Scale-up: setting group " + group.name() + " size to " + sizes);
        long cause = parts.context().cause();
        if (parts.cloud().request(group.name(), resize.to() - resize.from()) != Cloud.Answer.ACCEPTED) {
            parts.events()
                    .status(
                            true,
                            "FailedToScaleUpGroup",
                            "Scale-up failed for group " + group.name() + ": out of stock");
            health.backOff(group);
            return false;
        }
        group.awaited += resize.to() - resize.from();
        group.requestedAt = parts.now();
        group.requestCause = cause;
        group.calmFrom =
                Math.max(group.calmFrom, parts.now() + parts.options().delays.afterAdd());
        parts.events().status(false, "ScaledUpGroup", "Scale-up: group " + group.name() + " size set to " + sizes);
        parts.agenda().changed();
        return true;
    }
}
