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
    private final ResourceTable table;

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
        table = ResourceTable.of(handle.cluster());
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
        if (cpuAndMemory) {
            return Scoring.forPeers(
                    table, (indexes, count, scores) -> scoreAll(requests, indexes, count, scores), null);
        }
        return Scoring.local(node -> {
            long balance = score(deviation(counted, requests, node));
            return scoresChange ? gain(score(deviation(counted, Resources.NONE, node)), balance) : balance;
        });
    }

    private void scoreAll(Resources requests, int[] indexes, int count, long[] scores) {
        long cpu = requests.cpu();
        long memory = requests.memory();
        for (int i = 0; i < count; i++) {
            long balance = balance(indexes[i], cpu, memory);
            scores[i] = scoresChange ? gain(balance(indexes[i], 0, 0), balance) : balance;
        }
    }

    private long balance(int index, long cpu, long memory) {
        long allCpu = table.get(index, ResourceTable.ALLOCATABLE_CPU);
        long allMemory = table.get(index, ResourceTable.ALLOCATABLE_MEMORY);
        double cpuShare = share(allCpu - table.get(index, ResourceTable.FREE_CPU) + cpu, allCpu);
        double memoryShare = share(allMemory - table.get(index, ResourceTable.FREE_MEMORY) + memory, allMemory);
        return allCpu == 0 || allMemory == 0 ? Scoring.MAX : score(Math.abs(cpuShare - memoryShare) / 2);
    }

    private static long gain(long before, long after) {
        return Scoring.MAX / 2 + (Scoring.MAX / 2 + after - before) / 2;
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
