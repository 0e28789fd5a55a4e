package io.towtank.plugins.karpenter;

import io.towtank.core.model.Pod;
import java.util.List;
import java.util.Map;

/**
 * Where a simulation put its pods.
 *
 * @param errors why each of the other pods fits nowhere
 * @param mayDiffer whether chance had a part in an error, so that another simulation could do better
 */
record Plan(List<ClaimOrder> claims, Map<StateNode, List<Pod>> onNodes, Map<Pod, String> errors, boolean mayDiffer) {}
