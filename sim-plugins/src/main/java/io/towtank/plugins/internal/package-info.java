/** What several of the stock components share. Nothing here is promised to users. */
@NullMarked
package io.towtank.plugins.internal;

import org.jspecify.annotations.NullMarked;
