/** Shows results: as text for people, and as JSON for programs. */
@NullMarked
package io.towtank.scenarios.report;

import org.jspecify.annotations.NullMarked;
