/**
 * Shows one run. Start with {@link io.towtank.scenarios.report.Report} for its result as text or JSON, with
 * {@link io.towtank.scenarios.report.Why} for a chain of causes, and with {@link io.towtank.scenarios.report.Recording}
 * for the page, the trace and the metrics.
 *
 * <p>Behind {@code Why}, the {@code Narrator} chooses journal entries, {@code Causes} follows them back, and
 * {@code Sentence} words each. Behind {@code Recording}, a {@code History} keeps what its three files are written from.
 */
@NullMarked
package io.towtank.scenarios.report;

import org.jspecify.annotations.NullMarked;
