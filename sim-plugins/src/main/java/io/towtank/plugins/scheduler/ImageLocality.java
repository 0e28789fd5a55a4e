package io.towtank.plugins.scheduler;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prefers the nodes that have the pod's images, and the more so the larger and the more widespread these are. */
final class ImageLocality implements ScorePlugin {
    private static final long MEBIBYTE = 1 << 20;
    private static final long MIN_THRESHOLD = 23 * MEBIBYTE;
    private static final long MAX_CONTAINER_THRESHOLD = 1000 * MEBIBYTE;
    private static final Scoring NO_IMAGES = Scoring.constant(0);

    private final Cluster cluster;
    private final Images images;

    /** The size is the one that the first node with the image reported. */
    private record Image(long size, NodeSet nodes) {}

    private static final class Images implements ClusterIndex {
        private final Map<String, Image> byName = new HashMap<>();

        @Override
        public void nodeAdded(NodeInfo node) {
            for (Fields image : node.node().status().objects("images")) {
                for (String name : image.strings("names")) {
                    byName.computeIfAbsent(name, unseen -> new Image(image.number("sizeBytes", 0), new NodeSet()))
                            .nodes()
                            .set(node.index(), true);
                }
            }
        }

        @Override
        public boolean servesNodeFilters() {
            return false;
        }

        @Override
        public void nodeRemoved(NodeInfo node) {
            for (Fields image : node.node().status().objects("images")) {
                for (String name : image.strings("names")) {
                    byName.computeIfPresent(name, (same, known) -> {
                        known.nodes().set(node.index(), false);
                        return known.nodes().size() == 0 ? null : known;
                    });
                }
            }
        }
    }

    ImageLocality(Handle handle) {
        cluster = handle.cluster();
        images = cluster.index(Images.class, unused -> new Images());
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        if (images.byName.isEmpty()) {
            return NO_IMAGES;
        }
        List<Container> containers = pod.spec().allContainers();
        List<Image> scaled = new ArrayList<>();
        for (Container container : containers) {
            Image image = images.byName.get(tagged(container.image()));
            if (image != null) {
                double spread = (double) image.nodes().size() / cluster.size();
                scaled.add(new Image((long) (image.size() * spread), image.nodes()));
            }
        }
        long maxThreshold = MAX_CONTAINER_THRESHOLD * containers.size();
        if (scaled.isEmpty()) {
            return NO_IMAGES;
        }
        return Scoring.forPeers(
                index -> peersOf(index, scaled),
                (indexes, count, scores) -> {
                    for (int i = 0; i < count; i++) {
                        scores[i] = score(indexes[i], scaled, maxThreshold);
                    }
                },
                null);
    }

    private static long peersOf(int index, List<Image> images) {
        long peers = -1;
        for (int i = 0; i < images.size(); i++) {
            peers &= images.get(i).nodes().sideOf(index);
        }
        return peers;
    }

    private static long score(int index, List<Image> images, long maxThreshold) {
        long sum = 0;
        for (int i = 0; i < images.size(); i++) {
            sum += images.get(i).nodes().contains(index) ? images.get(i).size() : 0;
        }
        return Scoring.MAX
                * (Math.min(Math.max(sum, MIN_THRESHOLD), maxThreshold) - MIN_THRESHOLD)
                / (maxThreshold - MIN_THRESHOLD);
    }

    private static String tagged(String image) {
        return image.lastIndexOf(':') <= image.lastIndexOf('/') ? image + ":latest" : image;
    }
}
