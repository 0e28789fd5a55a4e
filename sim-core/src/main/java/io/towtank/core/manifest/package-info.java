/** What a user wrote, with its place in the file, so that a complaint about it can name the line. */
@NullMarked
package io.towtank.core.manifest;

import org.jspecify.annotations.NullMarked;
