/** What the stock controllers share. Nothing here or below is promised to users. */
@NullMarked
package io.towtank.plugins.controllers.shared;

import org.jspecify.annotations.NullMarked;
