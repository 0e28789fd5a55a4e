/** The controller that works out how many pods each PodDisruptionBudget can spare. */
@NullMarked
package io.towtank.plugins.controllers.disruption;

import org.jspecify.annotations.NullMarked;
