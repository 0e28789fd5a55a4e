/** The writing side of the journal. Not promised to stay as it is. */
@NullMarked
package io.towtank.core.journal.recorder;

import org.jspecify.annotations.NullMarked;
