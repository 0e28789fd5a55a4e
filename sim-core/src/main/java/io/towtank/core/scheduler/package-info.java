/** The scheduler's framework: its extension points, queue, cache and cycle. All policy lies in plugins. */
@NullMarked
package io.towtank.core.scheduler;

import org.jspecify.annotations.NullMarked;
