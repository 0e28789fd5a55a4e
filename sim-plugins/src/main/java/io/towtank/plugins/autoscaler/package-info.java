/** The cluster autoscaler, after cluster-autoscaler 1.34: its settings, and the expander as its extension point. */
@NullMarked
package io.towtank.plugins.autoscaler;

import org.jspecify.annotations.NullMarked;
