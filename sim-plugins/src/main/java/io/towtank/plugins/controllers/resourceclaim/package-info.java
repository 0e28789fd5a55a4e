/** The controller that makes ResourceClaims from templates, and frees them when their pods are done. */
@NullMarked
package io.towtank.plugins.controllers.resourceclaim;

import org.jspecify.annotations.NullMarked;
