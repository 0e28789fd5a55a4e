/** The HorizontalPodAutoscaler, on the CPU and memory that pods use. */
@NullMarked
package io.towtank.plugins.controllers.hpa;

import org.jspecify.annotations.NullMarked;
