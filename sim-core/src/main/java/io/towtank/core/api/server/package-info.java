/** The API server's verbs, and the loading of users' documents. */
@NullMarked
package io.towtank.core.api.server;

import org.jspecify.annotations.NullMarked;
