/** The controller that publishes the pods behind each Service as EndpointSlices. */
@NullMarked
package io.towtank.plugins.controllers.endpoints;

import org.jspecify.annotations.NullMarked;
