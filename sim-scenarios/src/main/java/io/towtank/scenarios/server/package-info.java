/**
 * The Kubernetes API in front of a running simulation, for kubectl, operators and other real clients.
 *
 * <p>Start with {@link io.towtank.scenarios.server.KubernetesApi}. A request goes from the {@code HttpFront} to the
 * {@code Router}, and through the {@code Turnstile}, which lets in one thread at a time and holds the clock for clients,
 * to {@code Reads}, {@code Writes} or {@code Removals}. The {@code Feed} turns the journal into watch events.
 */
@NullMarked
package io.towtank.scenarios.server;

import org.jspecify.annotations.NullMarked;
