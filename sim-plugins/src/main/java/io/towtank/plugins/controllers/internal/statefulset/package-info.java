/** The StatefulSet controller. */
@NullMarked
package io.towtank.plugins.controllers.internal.statefulset;

import org.jspecify.annotations.NullMarked;
