/**
 * Shows one run. Start with {@link io.towtank.scenarios.report.Report} for its result as text or JSON, with
 * {@link io.towtank.scenarios.report.Why} for a chain of causes, and with {@link io.towtank.scenarios.report.Recording}
 * for the page, the trace and the metrics.
 *
 * <p>Behind {@code Why}, the {@code Explainer} chooses journal entries, {@code CauseIndex} follows them back, and
 * {@code EntryDescription} describes each. Behind {@code Recording}, a {@code History} keeps the data
 * for its three files.
 */
@NullMarked
package io.towtank.scenarios.report;

import org.jspecify.annotations.NullMarked;
