/** The built-in strategies and the default evictor. They use only the API that a user's plugin has. */
@NullMarked
package io.towtank.plugins.descheduler.strategies;

import org.jspecify.annotations.NullMarked;
