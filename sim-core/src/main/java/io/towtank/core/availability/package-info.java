/** What served, and what was down for how long: one account for each workload and Service. */
@NullMarked
package io.towtank.core.availability;

import org.jspecify.annotations.NullMarked;
