/** How a reader declares the fields that it takes. It refuses all others, and the JSON Schema is made from the same. */
@NullMarked
package io.towtank.core.schema;

import org.jspecify.annotations.NullMarked;
