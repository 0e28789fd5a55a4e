/** What a run tells its user beside the outcome: gaps in the model, likely mistakes in the input, and findings. */
@NullMarked
package io.towtank.core.diagnostic;

import org.jspecify.annotations.NullMarked;
