/** What a kind's rules and an admission plugin are written with. */
@NullMarked
package io.towtank.core.api.rules;

import org.jspecify.annotations.NullMarked;
