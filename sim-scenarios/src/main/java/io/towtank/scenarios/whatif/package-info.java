/**
 * Questions to put to a cluster: would it survive a loss, and how many more pods fit?
 *
 * <p>Start with {@link io.towtank.scenarios.whatif.WhatIf}. Each question begins at the {@code Baseline}. Then
 * {@code LossRuns} plays an {@code LossRun} for each loss, or {@code Filling} adds pods until one finds no node.
 */
@NullMarked
package io.towtank.scenarios.whatif;

import org.jspecify.annotations.NullMarked;
