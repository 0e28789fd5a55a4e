/** The cloud provider, which makes the machines of node groups. It reaches the kubelets through {@code Kubelets}. */
@NullMarked
package io.towtank.core.cloud;

import org.jspecify.annotations.NullMarked;
