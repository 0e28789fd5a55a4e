/** Reads YAML and JSON into documents that know their places in the file, and writes them again. */
@NullMarked
package io.towtank.core.manifest;

import org.jspecify.annotations.NullMarked;
