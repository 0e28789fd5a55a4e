/** The cluster autoscaler, which follows cluster-autoscaler 1.34. Its settings and its expanders are public. */
@NullMarked
package io.towtank.plugins.autoscaler;

import org.jspecify.annotations.NullMarked;
