/** What the workload controllers have in common: ownership, expectations, pod templates and revisions. */
@NullMarked
package io.towtank.plugins.controllers.workload;

import org.jspecify.annotations.NullMarked;
