/** What several of the stock components share. Nothing here is promised to users. */
@NullMarked
package io.towtank.plugins.shared;

import org.jspecify.annotations.NullMarked;
