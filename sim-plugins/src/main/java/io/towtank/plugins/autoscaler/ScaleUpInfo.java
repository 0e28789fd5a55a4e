package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One node group's share of a scale-up. */
record ScaleUpInfo(NodeGroupState group, int from, int to) {
    /** Distributes the new nodes one at a time, each to the smallest group that can still grow. */
    static List<ScaleUpInfo> balanced(List<NodeGroupState> groups, int count) {
        List<ScaleUpInfo> shares = new ArrayList<>();
        groups.forEach(group -> shares.add(new ScaleUpInfo(group, group.targetSize(), group.targetSize())));
        shares.sort(Comparator.comparingInt(ScaleUpInfo::from));
        Map<NodeGroup, Integer> headroom = new HashMap<>();
        groups.forEach(group -> headroom.put(group.spec, group.headroom()));
        for (int i = 0; i < count; i++) {
            shares.stream()
                    .filter(share -> headroom.getOrDefault(share.group.spec, 0) > 0)
                    .reduce((least, share) -> share.to < least.to ? share : least)
                    .ifPresent(share -> {
                        shares.set(shares.indexOf(share), new ScaleUpInfo(share.group, share.from, share.to + 1));
                        headroom.merge(share.group.spec, -1, Integer::sum);
                    });
        }
        shares.removeIf(share -> share.to == share.from);
        return shares;
    }

    /** Uses the format of the event {@code TriggeredScaleUp}. */
    @Override
    public String toString() {
        return "{" + group.name() + " " + from + "->" + to + " (max: " + group.spec.maxSize() + ")}";
    }
}
