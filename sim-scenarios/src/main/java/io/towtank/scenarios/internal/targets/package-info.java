/** How steps and checks name the objects that they concern. */
@NullMarked
package io.towtank.scenarios.internal.targets;

import org.jspecify.annotations.NullMarked;
