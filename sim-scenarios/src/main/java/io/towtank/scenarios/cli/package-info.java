/** The {@code towtank} command: a class for each subcommand, and mixins for the options that they share. */
@NullMarked
package io.towtank.scenarios.cli;

import org.jspecify.annotations.NullMarked;
