/** How steps and checks name the objects that they concern. */
@NullMarked
package io.towtank.scenarios.targets;

import org.jspecify.annotations.NullMarked;
