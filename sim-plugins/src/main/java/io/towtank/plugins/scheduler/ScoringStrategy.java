package io.towtank.plugins.scheduler;

import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Scoring;
import java.util.List;
import java.util.Optional;

/** NodeResourcesFit's {@code scoringStrategy}: the weighted mean of a score for each resource. */
record ScoringStrategy(Type type, List<ResourceWeight> resources, Optional<Ratio> requestedToCapacityRatio) {
    static final ScoringStrategy DEFAULT = new ScoringStrategy(Type.LeastAllocated, List.of(), Optional.empty());

    /** Spelt as in the configuration. */
    enum Type {
        LeastAllocated,
        MostAllocated,
        RequestedToCapacityRatio
    }

    record ShapePoint(int utilization, int score) {
        ShapePoint {
            if (utilization < 0 || utilization > 100 || score < 0 || score > 10) {
                throw new IllegalArgumentException(
                        "utilization must lie between 0 and 100, and score between 0 and 10");
            }
        }
    }

    /** Maps utilization to a score by linear interpolation between the points. */
    record Ratio(List<ShapePoint> shape) {
        private static final int SCALE = 10;

        Ratio {
            if (shape.isEmpty()) {
                throw new IllegalArgumentException("the shape needs at least one point");
            }
            for (int i = 1; i < shape.size(); i++) {
                if (shape.get(i).utilization() <= shape.get(i - 1).utilization()) {
                    throw new IllegalArgumentException("the shape's utilization must increase from point to point");
                }
            }
        }

        long at(long utilization) {
            ShapePoint left = shape.get(0);
            for (int i = 1; i < shape.size() && utilization > left.utilization(); i++) {
                ShapePoint right = shape.get(i);
                if (utilization <= right.utilization()) {
                    long rise = (long) SCALE * (right.score() - left.score()) * (utilization - left.utilization());
                    return (long) SCALE * left.score() + rise / (right.utilization() - left.utilization());
                }
                left = right;
            }
            return (long) SCALE * left.score();
        }
    }

    ScoringStrategy {
        if (type == null) {
            throw new IllegalArgumentException(
                    "needs a type: LeastAllocated, MostAllocated or RequestedToCapacityRatio");
        }
        if (type == Type.RequestedToCapacityRatio && requestedToCapacityRatio.isEmpty()) {
            throw new IllegalArgumentException("this type needs requestedToCapacityRatio.shape");
        }
        resources = ResourceWeight.orDefault(resources);
    }

    Scoring scoring(Resources requests, ResourceTable table) {
        if (type == Type.RequestedToCapacityRatio || !ResourceWeight.isDefault(resources)) {
            List<ResourceWeight> counted = ResourceWeight.countedFor(resources, requests);
            return Scoring.local(node -> mean(counted, requests, table, node));
        }
        return Scoring.forPeers(
                table, (indexes, count, scores) -> scoreAll(requests, table, indexes, count, scores), null);
    }

    private void scoreAll(Resources requests, ResourceTable table, int[] indexes, int count, long[] scores) {
        long cpu = requests.cpu();
        long memory = requests.memory();
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            long allCpu = table.get(index, ResourceTable.ALLOCATABLE_CPU);
            long allMemory = table.get(index, ResourceTable.ALLOCATABLE_MEMORY);
            scores[i] = allCpu == 0 || allMemory == 0
                    ? mean(resources, requests, table, table.nodeAt(index))
                    : (share(table.get(index, ResourceTable.SCORED_CPU) + cpu, allCpu)
                                    + share(table.get(index, ResourceTable.SCORED_MEMORY) + memory, allMemory))
                            / 2;
        }
    }

    private long mean(List<ResourceWeight> counted, Resources requests, ResourceTable table, NodeInfo node) {
        boolean byRatio = type == Type.RequestedToCapacityRatio;
        long sum = 0;
        long weights = 0;
        for (int i = 0; i < counted.size(); i++) {
            ResourceWeight resource = counted.get(i);
            long allocatable = node.allocatable(resource.name());
            if (allocatable > 0) {
                long share = share(table.scored(node, resource.name()) + requests.get(resource.name()), allocatable);
                long score = byRatio ? requestedToCapacityRatio.orElseThrow().at(share) : share;
                sum += score * resource.weight();
                weights += byRatio && score == 0 ? 0 : resource.weight();
            }
        }
        return weights == 0 ? 0 : byRatio ? Math.round((double) sum / weights) : sum / weights;
    }

    /** The free percentage for LeastAllocated, and the used one for the others. */
    private long share(long requested, long allocatable) {
        long used = requested < 0 ? allocatable : Math.min(requested, allocatable);
        long part = type == Type.LeastAllocated ? allocatable - used : used;
        // Below 64 TiB the quotient of doubles truncates to that of longs, and is far quicker; above 80 PiB longs
        // overflow.
        boolean needsLongs = allocatable >= 1L << 46 && allocatable <= Long.MAX_VALUE / Scoring.MAX;
        return needsLongs ? part * Scoring.MAX / allocatable : (long) ((double) part * Scoring.MAX / allocatable);
    }
}
