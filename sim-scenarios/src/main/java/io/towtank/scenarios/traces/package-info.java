/** Nodes and arriving pods, read from CSV files or drawn from the seed. */
@NullMarked
package io.towtank.scenarios.traces;

import org.jspecify.annotations.NullMarked;
