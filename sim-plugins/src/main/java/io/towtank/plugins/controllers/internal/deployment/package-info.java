/** The Deployment controller. */
@NullMarked
package io.towtank.plugins.controllers.internal.deployment;

import org.jspecify.annotations.NullMarked;
