/** The kubelets, the machines under them, and the cloud that the machines come from. */
@NullMarked
package io.towtank.core.kubelet;

import org.jspecify.annotations.NullMarked;
