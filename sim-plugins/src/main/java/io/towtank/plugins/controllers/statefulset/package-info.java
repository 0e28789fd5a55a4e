/** The StatefulSet controller. */
@NullMarked
package io.towtank.plugins.controllers.statefulset;

import org.jspecify.annotations.NullMarked;
