package io.towtank.plugins.autoscaler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One group's part in a scale-up. */
record Resize(Group group, int from, int to) {
    /** Hands the nodes, one at a time, to the smallest of the groups that can still grow. */
    static List<Resize> balanced(List<Group> groups, int count) {
        List<Resize> shares = new ArrayList<>();
        groups.forEach(group -> shares.add(new Resize(group, group.target(), group.target())));
        shares.sort(Comparator.comparingInt(Resize::from));
        for (int i = 0; i < count; i++) {
            shares.stream()
                    .filter(share -> share.to < share.group.spec.maxSize())
                    .reduce((least, share) -> share.to < least.to ? share : least)
                    .ifPresent(share ->
                            shares.set(shares.indexOf(share), new Resize(share.group, share.from, share.to + 1)));
        }
        shares.removeIf(share -> share.to == share.from);
        return shares;
    }

    /** As in the event {@code TriggeredScaleUp}. */
    @Override
    public String toString() {
        return "{" + group.name() + " " + from + "->" + to + " (max: " + group.spec.maxSize() + ")}";
    }
}
