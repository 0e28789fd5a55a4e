package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Range;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.function.Consumer;

/**
 * A service for machines that are launched one by one, outside any node group, as Karpenter's are. A machine has the
 * name of its node. The given nodes whose {@code karpenter.sh/nodepool} names a given NodePool are in the fleet from the
 * start. Each method acts at once.
 */
public interface Fleet {

    /**
     * An order for one machine.
     *
     * @param pool the name under which it is billed
     * @param labels the node's, over those of the type and the offering
     * @param provisioning from now until the node is Ready; it registers as not Ready shortly before
     */
    record Launch(
            String pool,
            String name,
            InstanceType type,
            Offering offering,
            Labels labels,
            List<Taint> taints,
            Range provisioning) {}

    enum Answer {
        /** In a silent stockout the node never registers all the same. */
        LAUNCHED,
        OUT_OF_STOCK,
        /** No end of the shortage is known, so a later try should not keep the cluster from settling. */
        OUT_OF_STOCK_FOR_GOOD
    }

    /** Notice that a machine of the fleet will be gone at that time. */
    record Interruption(String machine, long deadline) {}

    /** What the machines of a node group or of a pool of the fleet have run up, and how many there are now. */
    record Bill(String pool, int machines, double hours, double cost) {}

    /**
     * What a NodePool can launch: the scenario's {@code instanceTypes}, or else the catalogue of its provider as its node
     * class shapes it. It reports a gap if there is none. Pools with equal types get the very same list each time.
     */
    List<InstanceType> instanceTypes(Unstructured nodePool);

    /** Throws {@code IllegalArgumentException} if a machine has that name already. */
    Answer launch(Launch launch);

    /** The {@code spec.providerID} with which the node of a launched machine registers. */
    static String providerId(String machine) {
        return "towtank://" + machine;
    }

    /** Whether that machine, of the fleet or of a node group, has been asked for and has not ended. */
    boolean exists(String machine);

    /** Ends a machine, registered or not, and deletes its Node. While a finalizer keeps the Node, it is silent. */
    void terminate(String machine);

    /** Tells an actor of each interruption, until it stops. At the deadline the cloud terminates the machine. */
    void onInterruption(ActorContext listener, Consumer<Interruption> action);

    /** One for each node group, and then one for each pool of the fleet. */
    List<Bill> bills();

    /** The sum of the bills. */
    default double cost() {
        return bills().stream().mapToDouble(Bill::cost).sum();
    }
}
