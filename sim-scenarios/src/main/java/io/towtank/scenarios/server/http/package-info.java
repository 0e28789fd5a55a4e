/** TLS, the token, and the HTTP and WebSocket transport. Start with {@code HttpsServer}. */
@NullMarked
package io.towtank.scenarios.server.http;

import org.jspecify.annotations.NullMarked;
