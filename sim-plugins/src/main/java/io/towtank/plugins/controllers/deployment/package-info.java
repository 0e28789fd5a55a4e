/** The Deployment controller. */
@NullMarked
package io.towtank.plugins.controllers.deployment;

import org.jspecify.annotations.NullMarked;
