/** The DaemonSet controller. */
@NullMarked
package io.towtank.plugins.controllers.internal.daemonset;

import org.jspecify.annotations.NullMarked;
