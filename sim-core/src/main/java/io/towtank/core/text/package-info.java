/** Wording that the stock plugins share with the core.  */
@NullMarked
package io.towtank.core.text;

import org.jspecify.annotations.NullMarked;
