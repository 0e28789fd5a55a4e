/** The API server, and the two ways in which an actor meets it: calls that take time, and views that are late. */
@NullMarked
package io.towtank.core.api;

import org.jspecify.annotations.NullMarked;
