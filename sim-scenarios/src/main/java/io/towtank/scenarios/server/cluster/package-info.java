/** What every real cluster has, and only outside clients look for. Start with {@code ClusterBasics}. */
@NullMarked
package io.towtank.scenarios.server.cluster;

import org.jspecify.annotations.NullMarked;
