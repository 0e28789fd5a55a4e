/** kube-scheduler's stock plugins, under their upstream names, and its default profile. */
@NullMarked
package io.towtank.plugins.scheduler;

import org.jspecify.annotations.NullMarked;
