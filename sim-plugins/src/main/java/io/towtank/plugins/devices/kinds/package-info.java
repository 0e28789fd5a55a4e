/** The API server's rules for the kinds of {@code resource.k8s.io}. */
@NullMarked
package io.towtank.plugins.devices.kinds;

import org.jspecify.annotations.NullMarked;
