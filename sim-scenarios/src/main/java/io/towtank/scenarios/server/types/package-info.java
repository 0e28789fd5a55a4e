/** The types of the built-in API, and what follows from them: protobuf, required fields and OpenAPI schemas. */
@NullMarked
package io.towtank.scenarios.server.types;

import org.jspecify.annotations.NullMarked;
