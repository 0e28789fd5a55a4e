/** The project's yardsticks: JMH suites, runs at Kubernetes' limits, and a run beside the real scheduler. */
@NullMarked
package io.towtank.bench;

import org.jspecify.annotations.NullMarked;
