/** What a user wrote, with its position in the file, so that an error can name the line. */
@NullMarked
package io.towtank.core.manifest;

import org.jspecify.annotations.NullMarked;
