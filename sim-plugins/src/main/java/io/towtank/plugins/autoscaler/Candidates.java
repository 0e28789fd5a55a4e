package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Node;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The underused nodes that may be removed. Each is measured when it has changed, and not in every pass. */
final class Candidates {
    private static final String DISABLED = Pods.PREFIX + "scale-down-disabled";

    private final Parts parts;
    private final Picture picture;
    private final DrainRules rules;
    private final Options.Candidacy options;
    private final Map<String, Candidate> byName = new LinkedHashMap<>();

    record Candidate(String name, Group group, boolean empty) {}

    Candidates(Parts parts, Picture picture, DrainRules rules) {
        this.parts = parts;
        this.picture = picture;
        this.rules = rules;
        this.options = parts.options().candidacy;
    }

    /** Judges those nodes anew, as the sandbox now has them. */
    void measure(Collection<String> names) {
        for (String name : names) {
            Candidate candidate = judge(picture.node(name));
            if (candidate == null) {
                byName.remove(name);
            } else {
                byName.put(name, candidate);
            }
        }
    }

    private @Nullable Candidate judge(@Nullable NodeInfo info) {
        Group group = info == null ? null : picture.groupOf(info.node());
        if (info == null
                || group == null
                || !Utilization.of(info, options, parts.now()).isLow(options)) {
            return null;
        }
        Node node = info.node();
        boolean eligible = !node.hasTaint(NodeTaints.TO_BE_DELETED)
                && !"true".equals(node.meta().annotations().get(DISABLED))
                && (options.unreadyToo() || !picture.notReady.containsKey(node.name()));
        return eligible ? new Candidate(node.name(), group, rules.toMove(info).isEmpty()) : null;
    }

    /**
     * Offers the candidates of groups that may shrink, for as long as the taker wants more. Empty nodes come first; of
     * each sort, the known ones in their order, and then by chance the others that are not resting.
     */
    void offer(Set<String> known, Unremovable resting, Predicate<Candidate> wantsMore) {
        if (byName.isEmpty()) {
            return;
        }
        picture.groups().forEach(group -> group.mayShrink = mayShrink(group));
        if (offerSort(true, known, resting, wantsMore)) {
            offerSort(false, known, resting, wantsMore);
        }
    }

    private boolean offerSort(boolean empty, Set<String> known, Unremovable resting, Predicate<Candidate> wantsMore) {
        for (String name : known) {
            Candidate candidate = byName.get(name);
            if (candidate != null && isOfSort(candidate, empty) && !wantsMore.test(candidate)) {
                return false;
            }
        }
        List<Candidate> rest = new ArrayList<>();
        for (Candidate candidate : byName.values()) {
            if (isOfSort(candidate, empty) && !resting.has(candidate.name()) && !known.contains(candidate.name())) {
                rest.add(candidate);
            }
        }
        for (int left = rest.size(); left > 0; left--) {
            Collections.swap(rest, parts.context().random().nextInt(left), left - 1);
            if (!wantsMore.test(rest.get(left - 1))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isOfSort(Candidate candidate, boolean empty) {
        return candidate.empty() == empty && candidate.group().mayShrink;
    }

    private boolean mayShrink(Group group) {
        return group.target() > group.spec.minSize()
                && (!parts.options().delays.local() || parts.agenda().reached(group.calmFrom));
    }
}
