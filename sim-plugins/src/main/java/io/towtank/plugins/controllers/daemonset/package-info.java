/** The DaemonSet controller. */
@NullMarked
package io.towtank.plugins.controllers.daemonset;

import org.jspecify.annotations.NullMarked;
