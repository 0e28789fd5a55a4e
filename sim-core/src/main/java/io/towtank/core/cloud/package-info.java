/**
 * The cloud provider, which makes and bills the machines of node groups and of Karpenter. It reaches the kubelets
 * through {@code Kubelets}.
 */
@NullMarked
package io.towtank.core.cloud;

import org.jspecify.annotations.NullMarked;
