/** CEL with the functions that Kubernetes adds. Nothing loads it before an expression is met. */
@NullMarked
package io.towtank.core.cel;

import org.jspecify.annotations.NullMarked;
