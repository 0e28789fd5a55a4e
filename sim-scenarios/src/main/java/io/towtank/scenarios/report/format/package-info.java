/** What reports, the command and failure messages share: kubectl's tables, safe text, and a result's JSON. */
@NullMarked
package io.towtank.scenarios.report.format;

import org.jspecify.annotations.NullMarked;
