/** The controller that gives a ResourceQuota back what deleted and finished objects had used. */
@NullMarked
package io.towtank.plugins.controllers.quota;

import org.jspecify.annotations.NullMarked;
