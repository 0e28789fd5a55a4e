/** Signals: named values over time, which stand for the metrics that autoscalers read from outside the cluster. */
@NullMarked
package io.towtank.core.signal;

import org.jspecify.annotations.NullMarked;
