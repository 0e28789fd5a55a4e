/** The Kubernetes API in front of a running simulation, for kubectl, operators and other real clients. */
@NullMarked
package io.towtank.scenarios.server;

import org.jspecify.annotations.NullMarked;
