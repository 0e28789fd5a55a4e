/** The API's verbs, discovery and watch cache, with no sockets. Start with {@code Router}. */
@NullMarked
package io.towtank.scenarios.server.rest;

import org.jspecify.annotations.NullMarked;
