package io.towtank.plugins.scheduler;

import io.towtank.core.actor.Release;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Prefers the nodes whose resources would be used in equal shares; from 1.36, those whose balance gains most. */
final class NodeResourcesBalancedAllocation implements ScorePlugin {
    private final List<ResourceWeight> resources;
    private final ResourceNameCheck nameCheck;
    private final boolean cpuAndMemory;
    private final boolean scoresChange;
    private final double[] shares;

    record Args(List<ResourceWeight> resources) {
        Args {
            Set<String> names = new HashSet<>();
            for (ResourceWeight resource : resources) {
                if (resource.weight() != 1 || !names.add(resource.name())) {
                    throw new IllegalArgumentException(resource.name() + " must be listed once, with the weight 1");
                }
            }
        }
    }

    NodeResourcesBalancedAllocation(Args args, Handle handle) {
        resources = ResourceWeight.orDefault(args.resources());
        nameCheck = new ResourceNameCheck("NodeResourcesBalancedAllocation", resources, handle);
        cpuAndMemory = ResourceWeight.isDefault(resources);
        scoresChange = handle.context().service(Release.class).has(Release.Feature.BALANCE_SCORES_CHANGE);
        shares = new double[resources.size()];
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        nameCheck.warnOnce();
        Resources requests = pod.spec().requests();
        List<ResourceWeight> counted = cpuAndMemory ? resources : ResourceWeight.countedFor(resources, requests);
        boolean requestsAny = false;
        for (ResourceWeight resource : counted) {
            requestsAny |= requests.get(resource.name()) != 0;
        }
        if (!requestsAny) {
            return Scoring.skip();
        }
        if (scoresChange) {
            return Scoring.local(node -> {
                long gain = score(deviation(counted, requests, node)) - score(deviation(counted, Resources.NONE, node));
                return Scoring.MAX / 2 + (Scoring.MAX / 2 + gain) / 2;
            });
        }
        if (!cpuAndMemory) {
            return Scoring.local(node -> score(deviation(counted, requests, node)));
        }
        return Scoring.local(new CpuAndMemory(requests.cpu(), requests.memory()));
    }

    private record CpuAndMemory(long cpu, long memory) implements Scoring.Bulk {
        @Override
        public long applyAsLong(NodeInfo node) {
            if (node.allocatableCpu() == 0 || node.allocatableMemory() == 0) {
                return Scoring.MAX;
            }
            double cpuShare = share(node.requestedCpu() + cpu, node.allocatableCpu());
            return score(Math.abs(cpuShare - share(node.requestedMemory() + memory, node.allocatableMemory())) / 2);
        }

        @Override
        public void scoreAll(NodeInfo[] nodes, int count, long[] scores) {
            for (int i = 0; i < count; i++) {
                scores[i] = applyAsLong(nodes[i]);
            }
        }
    }

    private double deviation(List<ResourceWeight> counted, Resources requests, NodeInfo node) {
        int count = 0;
        double total = 0;
        for (int i = 0; i < counted.size(); i++) {
            String name = counted.get(i).name();
            if (node.allocatable(name) > 0) {
                shares[count] = share(node.requested(name) + requests.get(name), node.allocatable(name));
                total += shares[count++];
            }
        }
        if (count <= 2) {
            return count == 2 ? Math.abs(shares[0] - shares[1]) / 2 : 0;
        }
        double mean = total / count;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            squares += (shares[i] - mean) * (shares[i] - mean);
        }
        return Math.sqrt(squares / count);
    }

    private static double share(long requested, long allocatable) {
        return requested < 0 || requested >= allocatable ? 1 : (double) requested / allocatable;
    }

    private static long score(double deviation) {
        return (long) ((1 - deviation) * Scoring.MAX);
    }
}
