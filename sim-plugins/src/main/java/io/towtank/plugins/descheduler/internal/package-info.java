/** The stock strategies and the default evictor. They use only what a user's plugin is given. */
@NullMarked
package io.towtank.plugins.descheduler.internal;

import org.jspecify.annotations.NullMarked;
