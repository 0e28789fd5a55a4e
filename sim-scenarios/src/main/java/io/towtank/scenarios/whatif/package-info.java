/** Questions to put to a cluster: would it survive a loss, and how many more pods fit? */
@NullMarked
package io.towtank.scenarios.whatif;

import org.jspecify.annotations.NullMarked;
