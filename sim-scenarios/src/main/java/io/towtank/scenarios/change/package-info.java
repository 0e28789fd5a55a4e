/**
 * What does a change make worse?
 *
 * <p>Start with {@link io.towtank.scenarios.change.ChangeCheck}. Each {@code ChangeRun} plays one seed, with the change or
 * without, and its symptoms are compared.
 */
@NullMarked
package io.towtank.scenarios.change;

import org.jspecify.annotations.NullMarked;
