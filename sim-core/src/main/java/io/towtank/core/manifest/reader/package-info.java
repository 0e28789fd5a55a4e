/** Reads YAML and JSON into documents, writes them again, and converts from and to fabric8. */
@NullMarked
package io.towtank.core.manifest.reader;

import org.jspecify.annotations.NullMarked;
