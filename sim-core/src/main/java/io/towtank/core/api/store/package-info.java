/** Storage, watches and connections. */
@NullMarked
package io.towtank.core.api.store;

import org.jspecify.annotations.NullMarked;
