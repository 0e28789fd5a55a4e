/** What happened and why: every change, event and note, each with the entry that caused it, and their digest. */
@NullMarked
package io.towtank.core.journal;

import org.jspecify.annotations.NullMarked;
