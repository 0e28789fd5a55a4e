/** The rules of each built-in kind, and those of a custom kind from its definition. */
@NullMarked
package io.towtank.core.api.kinds;

import org.jspecify.annotations.NullMarked;
