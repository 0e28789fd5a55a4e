/** The descheduler's actor: it reads the policy, runs passes, asks for evictions and looks out for loops. */
@NullMarked
package io.towtank.plugins.descheduler.internal;

import org.jspecify.annotations.NullMarked;
